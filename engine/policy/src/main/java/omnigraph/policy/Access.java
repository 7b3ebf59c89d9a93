package omnigraph.policy;

import java.util.Locale;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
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

    /** An action on one branch, which is its target if that is what the action's rules test. */
    public static Access toward(@Nullable String actor, Action action, String branch) {
        return action.scopedBy == Action.Side.TARGET_BRANCH
                ? new Access(actor, action, null, branch)
                : of(actor, action, branch);
    }

    /** Blocks only if the gate's decision is not {@link Gate#cached}. */
    public boolean isAllowedBy(Gate gate) {
        Decision known = gate.cached(this);
        return (known == null ? gate.decide(this) : known) == Decision.ALLOW;
    }

    /** Fails with FORBIDDEN unless the gate allows this. Blocks only if its decision is not {@link Gate#cached}. */
    public void require(Gate gate) {
        if (!isAllowedBy(gate)) {
            String where = targetBranch == null ? branch : targetBranch;
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "the policy does not allow %s the action %s on %s"
                            .formatted(
                                    actor == null ? "a caller without an actor" : "'" + actor + "'",
                                    action.word(),
                                    where == null
                                            ? "this " + action.resource.name().toLowerCase(Locale.ROOT)
                                            : "the branch '" + where + "'"));
        }
    }
}
