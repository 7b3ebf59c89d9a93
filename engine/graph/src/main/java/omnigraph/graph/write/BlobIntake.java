package omnigraph.graph.write;

import java.util.function.Function;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/**
 * Turns the Blob values of a request into the descriptors that tables hold.
 *
 * @param external gives what to hold for a URI, or refuses it
 */
public record BlobIntake(BlobPack pack, Function<String, BlobValue> external) {
    /** Any value that is not a Blob comes back as it is. */
    public @Nullable Object store(@Nullable Object value) {
        return switch (value) {
            case BlobValue.Inline(var bytes) -> pack.add(bytes);
            case BlobValue.External(String uri) -> external.apply(uri);
            case null, default -> value;
        };
    }
}
