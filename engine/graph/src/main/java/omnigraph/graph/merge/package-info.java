/**
 * Three-way merge, and revert, which is a merge of a commit's parent with that commit as the base.
 *
 * <p>Each table of the result starts as one side's, its <em>host</em>, and takes the entities that the other side
 * changed. Both sides kept every rule, so only those differences are validated. Which side is the host changes the cost,
 * and never the result.
 */
@NullMarked
package omnigraph.graph.merge;

import org.jspecify.annotations.NullMarked;
