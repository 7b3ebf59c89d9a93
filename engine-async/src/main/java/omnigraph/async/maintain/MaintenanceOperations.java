package omnigraph.async.maintain;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.Set;
import omnigraph.async.HostedGraph;
import omnigraph.async.LongRun;
import omnigraph.async.maintain.OperationRecord.State;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Problem;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.maintain.IndexInfo;
import omnigraph.graph.maintain.OptimizeRequest;
import omnigraph.graph.maintain.RepairResult;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs one optimize at a time on a graph that this process has open. One that has succeeded is known to every process,
 * since its id is its idempotency key. One that is running or has failed is known only here.
 */
public final class MaintenanceOperations {
    private static final int REMEMBERED_FAILURES = 256;

    private final HostedGraph host;
    private final Runs runs;

    /** They outlast deployments. */
    private static final class Runs {
        final Cache<WriteOptions, OperationRecord> failed =
                Caffeine.newBuilder().maximumSize(REMEMBERED_FAILURES).build();
        volatile @Nullable Run running;
    }

    private static final class Run {
        final WriteOptions options;
        final OptimizeOrder order;
        volatile boolean cancelled;

        Run(WriteOptions options, OptimizeOrder order) {
            this.options = options;
            this.order = order;
        }

        OperationRecord record() {
            return new OperationRecord(order, State.RUNNING, null, null);
        }
    }

    public MaintenanceOperations(HostedGraph host) {
        this.host = host;
        this.runs = host.succession().keep(Runs.class, Runs::new);
    }

    public Uni<SnapshotInfo> snapshot(@Nullable String actor, String branch) {
        return host.readOnPool(Access.of(actor, Action.READ, branch), () -> {
            Snapshot snapshot = host.graph().snapshot(ReadTarget.branch(branch));
            return new SnapshotInfo(branch, snapshot.commit(), snapshot.datasets());
        });
    }

    /** Answers when it is done. */
    public Uni<OperationRecord> optimize(@Nullable String actor, OptimizeOrder order) {
        return host.authorize(maintaining(actor)).chain(() -> execute(new Run(options(actor, order.id()), order)));
    }

    /** Answers at once, with the record of the earlier operation if one has this id. */
    public Uni<OperationRecord> start(@Nullable String actor, OptimizeOrder order) {
        return host.readOnPool(maintaining(actor), () -> {
            OperationRecord record;
            synchronized (runs) {
                record = findOrStart(new Run(options(actor, order.id()), order));
            }
            if (!record.order().equals(order)) {
                throw new GraphException(
                        ErrorCode.ALREADY_EXISTS, "operation %s was asked for other datasets".formatted(order.id()));
            }
            return record;
        });
    }

    public Uni<Optional<OperationRecord>> lookup(@Nullable String actor, String id) {
        return host.readOnPool(maintaining(actor), () -> find(options(actor, id), id));
    }

    /** Too late once its commit is queued. */
    public Uni<Optional<OperationRecord>> cancel(@Nullable String actor, String id) {
        return host.readOnPool(maintaining(actor), () -> {
            Run run = runs.running;
            if (run != null && run.options.equals(options(actor, id))) {
                run.cancelled = true;
            }
            return find(options(actor, id), id);
        });
    }

    /** Answers when it is done, which may take the grace period and the longest wait. */
    public Uni<CleanupReport> cleanup(CleanupOptions options) {
        return host.writeOnPool(
                        options.actor(), 0, () -> host.graph().maintenance().cleanup(options))
                .map(result -> new CleanupReport(options, result));
    }

    public Uni<IndexReport> buildIndexes(@Nullable String actor, String branch, Set<IndexInfo.Kind> rebuilt) {
        return host.writeOnPool(actor, 0, () -> host.graph().maintenance().buildIndexes(actor, branch, rebuilt))
                .map(result -> new IndexReport(branch, result));
    }

    public Uni<RepairResult> repair(@Nullable String actor, boolean confirm) {
        return host.writeOnPool(actor, 0, () -> host.graph().maintenance().repair(actor, confirm));
    }

    private OperationRecord findOrStart(Run run) {
        return find(run.options, run.order.id()).orElseGet(() -> {
            if (runs.running != null) {
                throw new GraphException(ErrorCode.OVERLOADED, "another optimize is running on this graph");
            }
            var _ = new OptimizeRequest(run.order.datasets())
                    .typesIn(host.graph().snapshot().catalog());
            runs.running = run;
            execute(run).subscribe().with(_ -> runs.running = null, failure -> {
                runs.failed.put(run.options, ended(run, failure));
                runs.running = null;
            });
            return run.record();
        });
    }

    private Optional<OperationRecord> find(WriteOptions options, String id) {
        // Read first: a run is recorded elsewhere before it stops being this one.
        Run run = runs.running;
        if (run != null && run.options.equals(options)) {
            return Optional.of(run.record());
        }
        return host.graph()
                .maintenance()
                .optimized(options)
                .map(result -> OperationRecord.succeeded(id, result))
                .or(() -> Optional.ofNullable(runs.failed.getIfPresent(options)));
    }

    private Uni<OperationRecord> execute(Run run) {
        var request = new OptimizeRequest(run.order.datasets());
        return host.writeOnPool(
                        run.options.actor(),
                        0,
                        () -> new LongRun(host).call(now -> {
                            maintaining(run.options.actor()).require(now.gate());
                            return now.graph().maintenance().optimize(run.options, request, () -> run.cancelled);
                        }))
                .map(result -> OperationRecord.succeeded(run.order.id(), result));
    }

    private static OperationRecord ended(Run run, Throwable failure) {
        Problem problem = Problem.of(failure);
        if (problem.isInternal()) {
            LoggerFactory.getLogger(MaintenanceOperations.class).error("Operation {} failed", run.order.id(), failure);
        }
        State state = problem.code() == ErrorCode.CANCELLED
                ? State.CANCELLED
                : problem.code() == ErrorCode.COMMIT_UNKNOWN ? State.UNSETTLED : State.FAILED;
        return new OperationRecord(run.order, state, null, problem.redacted().message());
    }

    private static Access maintaining(@Nullable String actor) {
        return Access.of(actor, Action.MAINTAIN, Branches.MAIN);
    }

    private static WriteOptions options(@Nullable String actor, String id) {
        OptimizeOrder.checkId(id);
        return WriteOptions.of(Branches.MAIN, actor).withIdempotencyKey("operation " + id);
    }
}
