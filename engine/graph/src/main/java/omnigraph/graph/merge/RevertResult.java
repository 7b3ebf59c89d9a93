package omnigraph.graph.merge;

import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * What a revert did, or would do.
 *
 * @param undoes false if nothing was left to undo
 * @param commit null then, and for a dry run
 */
public record RevertResult(boolean undoes, @Nullable Commit commit) {}
