/**
 * Tells how two commits differ, entity by entity: diffs, the changes of one commit, and the feed of a branch.
 *
 * <p>An answer depends only on the two commits, never on how their rows are stored, and its order is fixed. So a token
 * or cursor needs to name only commits and the last entity that was passed, and any process can go on from it. Both are
 * a caller's text: what they name is checked again on each page.
 */
@NullMarked
package omnigraph.graph.changes;

import org.jspecify.annotations.NullMarked;
