package omnigraph.cli.client;

import omnigraph.compiler.error.GraphException;

/** What a cell holds at one commit. */
public sealed interface BlobFacts {
    String commit();

    /** {@code etag} is in its quotes, and {@code sha256} in hexadecimal. */
    record Managed(String commit, long size, String etag, String sha256, String mediaType) implements BlobFacts {}

    record External(String commit, String uri) implements BlobFacts {}

    default Managed managed() {
        return switch (this) {
            case Managed value -> value;
            case External(var _, String uri) ->
                throw GraphException.invalidInput("the graph does not hold this Blob; it refers to " + uri);
        };
    }
}
