package omnigraph.graph.blob;

import omnigraph.compiler.type.BlobValue;
import org.jspecify.annotations.Nullable;

/** What a cell holds: no value if it is null, and an ETag, without quotes, only if the value is managed. */
public record BlobCell(@Nullable BlobValue value, @Nullable String etag) {}
