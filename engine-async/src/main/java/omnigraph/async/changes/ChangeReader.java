package omnigraph.async.changes;

import java.util.function.Function;
import omnigraph.async.HostedGraph;
import omnigraph.async.LongRun;
import omnigraph.graph.changes.Changes;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** Reads pages of changes for one actor, each under the policy that is active by then. It blocks. */
final class ChangeReader {
    private final LongRun run;
    private final @Nullable String actor;

    ChangeReader(HostedGraph host, @Nullable String actor) {
        this.run = new LongRun(host);
        this.actor = actor;
    }

    /** A branch that the actor may not read is not found. */
    <T> T read(Function<Changes, T> page) {
        return run.call(host -> page.apply(readable(host)));
    }

    /** For a branch that the actor has named, which is refused instead. */
    <T> T read(String branch, Function<Changes, T> page) {
        return run.call(host -> {
            Access.of(actor, Action.READ, branch).require(host.gate());
            return page.apply(readable(host));
        });
    }

    private Changes readable(HostedGraph host) {
        return host.graph()
                .changes()
                .limitedTo(branch -> Access.of(actor, Action.READ, branch).isAllowedBy(host.gate()));
    }
}
