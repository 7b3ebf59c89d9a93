package omnigraph.async.history;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import omnigraph.async.HostedGraph;
import omnigraph.async.LongRun;
import omnigraph.async.Sender;
import omnigraph.async.wire.MergeBaseJson;
import omnigraph.async.wire.MergeReceipt;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.RevertReceipt;
import omnigraph.async.wire.RevertRequest;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Merges;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.write.WriteOptions;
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
                        () -> mergeAndDelete(sender.on(request.target()), request))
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

    /** A deployment may come between the two, when the request can no longer start again. */
    private MergeResult mergeAndDelete(WriteOptions into, MergeRequest request) {
        MergeResult merged = merges().merge(into, request.source(), request.options());
        if (merged.deleteFailure() == null || !host.mayBeOvertaken(merged.deleteFailure())) {
            return merged;
        }
        try {
            return new LongRun(host).call(now -> {
                MergeResult again = new MergeOperations(now).merges().deleteSource(into, request.source(), merged);
                if (again.deleteFailure() != null) {
                    throw again.deleteFailure();
                }
                return again;
            });
        } catch (GraphException failure) {
            return merged.afterDelete(failure);
        }
    }

    private Merges merges() {
        return host.graph().hosting().mergesBehind(host.gate());
    }
}
