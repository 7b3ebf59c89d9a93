package omnigraph.async.history;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import omnigraph.async.HostedGraph;
import omnigraph.async.Sender;
import omnigraph.async.wire.MergeBaseJson;
import omnigraph.async.wire.MergeReceipt;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.RevertReceipt;
import omnigraph.async.wire.RevertRequest;
import omnigraph.graph.Merges;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** Merges branches and reverts commits, in a graph that this process has open. */
public record MergeOperations(HostedGraph host) {
    public Uni<MergeReceipt> merge(Sender sender, MergeRequest request) {
        var access = new Access(sender.actor(), Action.BRANCH_MERGE, request.source(), request.target());
        return run(
                        access,
                        request.target(),
                        request.options(),
                        () -> merges().merge(sender.on(request.target()), request.source(), request.options()))
                .map(result -> new MergeReceipt(request, result, sender.actor()));
    }

    public Uni<RevertReceipt> revert(Sender sender, RevertRequest request) {
        Access access = Access.of(sender.actor(), Action.CHANGE, request.branch());
        return run(
                        access,
                        request.branch(),
                        request.options(),
                        () -> merges().revert(sender.on(request.branch()), request.commit(), request.options()))
                .map(result -> new RevertReceipt(request, result, sender.actor()));
    }

    public Uni<MergeBaseJson> base(@Nullable String actor, String source, String target) {
        return host.authorize(Access.of(actor, Action.READ, source))
                .chain(() -> host.readOnPool(
                        Access.of(actor, Action.READ, target),
                        () -> new MergeBaseJson(
                                source, target, host.graph().branches().mergeBase(source, target))));
    }

    /** A dry run is a read. The engine asks the gate about whatever more either needs. */
    private <T> Uni<T> run(Access toWrite, String target, MergeOptions options, Callable<T> work) {
        return options.effect() == MergeOptions.Effect.DRY_RUN
                ? host.readOnPool(Access.of(toWrite.actor(), Action.READ, target), work)
                : host.authorize(toWrite).chain(() -> host.writeOnPool(toWrite.actor(), 0, work));
    }

    private Merges merges() {
        return host.graph().hosting().mergesBehind(host.gate());
    }
}
