package omnigraph.cli.client;

import omnigraph.async.blob.BlobRequest;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;

/** Which cell to replace. {@code ifMatch} is spelled as the header is. */
public record BlobWrite(
        BlobSelector cell, String branch, @Nullable String ifMatch) {
    BlobRequest request() {
        return BlobRequest.of(cell, branch, ifMatch, null);
    }
}
