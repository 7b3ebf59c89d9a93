package omnigraph.graph.branch;

import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** {@code main} has no origin. */
public record BranchInfo(String name, Commit head, @Nullable Origin origin) {

    public record Origin(String branch, String commit, long createdAtMicros) {}
}
