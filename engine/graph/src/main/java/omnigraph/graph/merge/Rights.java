package omnigraph.graph.merge;

import java.util.List;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;
import org.jspecify.annotations.Nullable;

/** What every one of the gates lets the actor do with the two branches of a merge. */
public record Rights(List<Gate> gates, @Nullable String actor, String source, String target) {
    public void require(Access access) {
        gates.forEach(access::require);
    }

    public void requireReadOnBoth() {
        require(Access.of(actor, Action.READ, target));
        require(Access.of(actor, Action.READ, source));
    }

    /** Whether the merge would put data that the actor cannot see where they can. */
    public boolean wouldDisclose() {
        return sees(target) && !sees(source);
    }

    public void requireNoDisclosure() {
        if (wouldDisclose()) {
            require(Access.of(actor, Action.READ, source));
        }
    }

    void requireSchemaApply() {
        require(Access.toward(actor, Action.SCHEMA_APPLY, target));
    }

    boolean mayReadBoth() {
        return allows(Action.READ, source) && allows(Action.READ, target);
    }

    private boolean sees(String branch) {
        return allows(Action.READ, branch) || allows(Action.EXPORT, branch);
    }

    private boolean allows(Action action, String branch) {
        return gates.stream().allMatch(Access.of(actor, action, branch)::isAllowedBy);
    }
}
