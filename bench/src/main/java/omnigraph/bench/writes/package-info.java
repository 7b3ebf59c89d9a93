/**
 * Small commits: over HTTP, on a slow store, and beside readers. Each run writes to its own copy of the read benchmarks'
 * graph, and a row that counts commits checks that their rows are there.
 */
@NullMarked
package omnigraph.bench.writes;

import org.jspecify.annotations.NullMarked;
