/**
 * The answer to a read, as its consumer sees it: a cursor over batches of columns, and the ways to turn those into JSON
 * or plain Java objects. Nothing here knows how the rows were found.
 */
@NullMarked
package omnigraph.graph.result;

import org.jspecify.annotations.NullMarked;
