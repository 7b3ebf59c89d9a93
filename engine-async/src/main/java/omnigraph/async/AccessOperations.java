package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.async.wire.Grants;
import omnigraph.graph.cache.Blocking;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** Tells callers what they may do. It asks only the policy, so it does not reveal whether a branch exists. */
public record AccessOperations(HostedGraph host) {

    public Uni<Grants> grants(Grants.Question question) {
        return host.inlineOrOnPool(question.actor(), blocking -> {
            host.graph().hosting().checkRelease(blocking);
            return new Grants(
                    question,
                    allowed(action -> Access.of(question.actor(), action, null), blocking),
                    allowed(action -> onBranches(question, action), blocking));
        });
    }

    /** The question that the action's own operation would ask, or null if that needs a target and none is given. */
    private static @Nullable Access onBranches(Grants.Question question, Action action) {
        if (action != Action.BRANCH_CREATE && action != Action.BRANCH_MERGE) {
            return Access.toward(question.actor(), action, question.branch());
        }
        return question.targetBranch() == null
                ? null
                : new Access(question.actor(), action, question.branch(), question.targetBranch());
    }

    private List<Action> allowed(Function<Action, @Nullable Access> asking, Blocking blocking) {
        return Stream.of(Action.values())
                .filter(Action::isAboutGraphs)
                .map(asking)
                .filter(Objects::nonNull)
                .filter(access -> host.allows(access, blocking))
                .map(Access::action)
                .toList();
    }
}
