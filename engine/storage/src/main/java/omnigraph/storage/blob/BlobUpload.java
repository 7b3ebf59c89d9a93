package omnigraph.storage.blob;

import java.nio.ByteBuffer;
import omnigraph.compiler.type.BlobValue;
import org.jspecify.annotations.Nullable;

/** One value of any size that arrives piece by piece, for one thread at a time. */
public final class BlobUpload {
    private final BlobPack pack;
    private BlobPack.@Nullable Value value;

    BlobUpload(BlobPack pack) {
        this.pack = pack;
    }

    /** Appends all that remains of {@code bytes}. */
    public void write(ByteBuffer bytes) {
        value().write(bytes);
    }

    /** Makes the value durable. */
    public BlobValue.Managed finish(@Nullable String mediaType) {
        BlobValue.Managed descriptor = value().describe(mediaType);
        pack.finish();
        return descriptor;
    }

    /** See {@link BlobPack#abort}. */
    public void abort() {
        pack.abort();
    }

    /** See {@link BlobPack#discard}. */
    public void discard() {
        pack.discard();
    }

    private BlobPack.Value value() {
        if (value == null) {
            value = pack.begin();
        }
        return value;
    }
}
