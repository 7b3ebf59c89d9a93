package omnigraph.graph.blob;

import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** {@code etag} is null for a cleared cell, and {@code commit} if the cell was null already. */
public record BlobReceipt(@Nullable String etag, @Nullable Commit commit) {}
