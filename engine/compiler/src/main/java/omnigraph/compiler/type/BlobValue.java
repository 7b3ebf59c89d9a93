package omnigraph.compiler.type;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The value of a Blob property. Tables hold descriptors, never the bytes. */
public sealed interface BlobValue {

    /** Bytes that arrived in a request. A write stores them and keeps a {@link Managed} instead. */
    record Inline(ByteBuffer bytes) implements BlobValue {}

    /** A range of one of the graph's own immutable objects. The hash is lower-case hexadecimal. */
    record Managed(
            String object,
            long offset,
            long length,
            String sha256,
            @Nullable String mediaType) implements BlobValue {}

    record External(String uri) implements BlobValue {}
}
