/**
 * What the executor asks of a way to rank nodes.
 *
 * <p>An {@link omnigraph.graph.search.Arm} scores the rows of one table. It learns which of them satisfy the query's
 * {@code match} from {@link omnigraph.graph.search.Matches}, either by asking about those that it would keep or by
 * having all listed, whichever is cheaper. So a filter never costs a search any rows, and a broad one costs it little time.
 */
@NullMarked
package omnigraph.graph.search;

import org.jspecify.annotations.NullMarked;
