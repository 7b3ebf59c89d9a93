package omnigraph.async.wire;

import omnigraph.graph.branch.BranchNames;
import org.jspecify.annotations.Nullable;

/** How requests name branches. */
public final class Branches {
    public static final String MAIN = "main";

    private Branches() {}

    /** The branch that a request means: {@code main} if it names none. */
    public static String orMain(@Nullable String name) {
        return name == null ? MAIN : BranchNames.check(name);
    }
}
