/** Branch operations on a graph, beside the same on one with ten times its rows, commits or branches. */
@NullMarked
package omnigraph.bench.history;

import org.jspecify.annotations.NullMarked;
