/**
 * Runs plans against tables.
 *
 * <p>A plan is compiled once into recipes, which are immutable and shared. Each run creates its own operators from
 * them, and pulls batches through. In a batch a variable is an array of row numbers, and a property is read only by the
 * expression that needs it, in place where possible.
 *
 * <p>Every buffer starts empty and grows on demand, so a small query allocates little. Every loop reports its work to
 * the run's {@code Execution}, and whatever grows with the data reports its size: that is how deadlines, cancellation,
 * memory budgets and the limit on work done by an event loop are all enforced.
 */
@NullMarked
package omnigraph.graph.exec;

import org.jspecify.annotations.NullMarked;
