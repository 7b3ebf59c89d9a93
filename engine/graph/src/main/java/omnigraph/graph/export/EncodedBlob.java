package omnigraph.graph.export;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Base64;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobReader;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.store.Failures;

/** The Base64 of one Blob. Its hash is checked, because a load would take damaged bytes for good ones. */
final class EncodedBlob implements AutoCloseable {
    private static final int GROUP_BYTES = 3;
    private static final int GROUP_CHARS = 4;

    private final BlobValue.Managed value;
    private final BlobReader reader;
    private final Hasher hash = Hashing.sha256().newHasher();
    private long position;

    EncodedBlob(BlobStore blobs, BlobValue.Managed value) {
        this.value = value;
        this.reader = blobs.open(value);
    }

    /** Writes as much as fits, and returns whether there is more. */
    boolean writeSome(ByteBuffer out) {
        int room = out.remaining() / GROUP_CHARS * GROUP_BYTES;
        byte[] bytes = new byte[(int) Math.min(value.length() - position, room)];
        reader.read(position, ByteBuffer.wrap(bytes));
        position += bytes.length;
        hash.putBytes(bytes);
        out.put(Base64.getEncoder().encode(bytes));
        if (position < value.length()) {
            return true;
        }
        if (!hash.hash().toString().equals(value.sha256())) {
            throw Failures.corrupt("the Blob object " + value.object(), "a value in it fails its hash");
        }
        return false;
    }

    @Override
    public void close() {
        reader.close();
    }
}
