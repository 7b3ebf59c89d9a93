/** Blob delivery beside nginx and SeaweedFS, all serving the same bytes from a warm page cache, and its memory. */
@NullMarked
package omnigraph.bench.blobs;

import org.jspecify.annotations.NullMarked;
