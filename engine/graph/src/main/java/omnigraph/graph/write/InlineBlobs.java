package omnigraph.graph.write;

import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/** Turns the Blob values of a request into the descriptors that tables hold. */
public final class InlineBlobs {
    private InlineBlobs() {}

    /** Any value that is not a Blob comes back as it is. */
    public static @Nullable Object store(@Nullable Object value, BlobPack pack) {
        return switch (value) {
            case BlobValue.Inline(var bytes) -> pack.add(bytes);
            case BlobValue.External _ -> throw externalDenied();
            case null, default -> value;
        };
    }

    public static GraphException externalDenied() {
        return GraphException.invalidInput(
                "this graph allows no external Blob URIs; give the bytes as \"base64:...\", or upload them");
    }
}
