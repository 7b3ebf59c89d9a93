/** Searches beside lance-java's own. Both sides run in this process, and are built in others. */
@NullMarked
package omnigraph.bench.search;

import org.jspecify.annotations.NullMarked;
