/**
 * {@code nearest}: a scan, or a walk through the HNSW graph that Lucene builds for each large data file.
 *
 * <p>Distances are squared. SIMD kernels only choose candidates, since their rounding depends on the processor; what
 * is reported and compared is computed again in doubles. A graph knows nothing of filters or deletions: a filtered
 * search looks for more neighbours and asks the filter about them. Whenever that fails to fill the limit, or has cost
 * half of what a scan would, the scan runs instead.
 */
@NullMarked
package omnigraph.graph.vector;

import org.jspecify.annotations.NullMarked;
