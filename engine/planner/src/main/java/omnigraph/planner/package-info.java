/**
 * Decides how to answer a query. It does no I/O: all it knows of the data comes through
 * {@link omnigraph.planner.Statistics}.
 *
 * <p>The IR is first normalized to a {@link omnigraph.planner.Logical} tree, which forgets the order in which clauses
 * were written. A search by cost then turns that into a {@link omnigraph.planner.Plan}. Plans are immutable, do not
 * depend on parameter values, and give the right answer however wrong the statistics were.
 */
@NullMarked
package omnigraph.planner;

import org.jspecify.annotations.NullMarked;
