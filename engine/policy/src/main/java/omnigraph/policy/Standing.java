package omnigraph.policy;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that a rule can tell about a branch of a request. */
enum Standing {
    UNNAMED,
    PROTECTED,
    UNPROTECTED;

    static Standing of(@Nullable String branch, Set<String> protectedBranches) {
        if (branch == null) {
            return UNNAMED;
        }
        return protectedBranches.contains(branch) ? PROTECTED : UNPROTECTED;
    }
}
