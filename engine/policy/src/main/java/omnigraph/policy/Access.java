package omnigraph.policy;

import org.jspecify.annotations.Nullable;

/** A question for a {@link Gate}. The actor is null where nobody was authenticated. */
public record Access(
        @Nullable String actor,
        Action action,
        @Nullable String branch,
        @Nullable String targetBranch) {

    public static Access of(@Nullable String actor, Action action, @Nullable String branch) {
        return new Access(actor, action, branch, null);
    }
}
