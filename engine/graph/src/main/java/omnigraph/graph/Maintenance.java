package omnigraph.graph;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.maintain.IndexBuild;
import omnigraph.graph.maintain.IndexInfo;
import omnigraph.graph.maintain.Optimize;
import omnigraph.graph.maintain.OptimizeRequest;
import omnigraph.graph.maintain.OptimizeResult;
import omnigraph.graph.maintain.Repair;
import omnigraph.graph.maintain.RepairResult;
import omnigraph.graph.reclaim.Cleanup;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** What an operator can ask of a graph, beside traffic. Each method blocks until it is done. */
public final class Maintenance {
    private final Writes writes;
    private final Cleanup cleanup;
    private final BlobStore blobs;

    Maintenance(Writes writes, Cleanup cleanup, BlobStore blobs) {
        this.writes = writes;
        this.cleanup = cleanup;
        this.blobs = blobs;
    }

    public OptimizeResult optimize(WriteOptions options) {
        return optimize(options, new OptimizeRequest(List.of()), () -> false);
    }

    /**
     * Leaves the branch's tables without overlays, deleted rows, dropped columns or Blobs in partly dead packs, so that a
     * cleanup can free those and plain Lance finds every row.
     */
    public OptimizeResult optimize(WriteOptions options, OptimizeRequest request, BooleanSupplier cancelled) {
        return writes.run(options, Action.MAINTAIN, request, commit -> {
            Head head = writes.latest().head(options.branch());
            return commit.apply(new Optimize(head, request, options.actor(), blobs, cancelled));
        });
    }

    /** The result of the optimize that this actor ran with this idempotency key, in any process. */
    public Optional<OptimizeResult> optimized(WriteOptions options) {
        return Optional.ofNullable(writes.guard().receipt(writes.latest(), options))
                .filter(receipt -> OptimizeRequest.made(receipt.facts()))
                .map(receipt -> new OptimizeRequest(List.of()).recall(receipt.facts(), receipt.commit()));
    }

    /** Builds the branch's search indexes that are missing or damaged, and all of the {@code rebuilt} kinds. It makes no commit. */
    public IndexBuild buildIndexes(@Nullable String actor, String branch, Set<IndexInfo.Kind> rebuilt) {
        writes.authorize(Access.toward(actor, Action.MAINTAIN, branch), Blocking.ALLOWED);
        GraphState state = writes.latest();
        try (Lease _ = writes.leases().take(state)) {
            return IndexBuild.run(state.head(branch), rebuilt);
        }
    }

    /** Removes old history and deletes the files that nothing needs, or previews that. It waits out the grace period. */
    public CleanupResult cleanup(CleanupOptions options) {
        writes.authorize(Access.of(options.actor(), Action.RECLAIM, null), Blocking.ALLOWED);
        // Its entries pass no guard, so the release whose policy allowed it is checked here.
        var _ = writes.latest();
        if (options.confirm()) {
            writes.guard().checkNotFencedOut();
        }
        return cleanup.run(options);
    }

    /** Checks all that retained commits need against its checksums. It writes only derived files, and only if confirmed. */
    public RepairResult repair(@Nullable String actor, boolean confirm) {
        writes.authorize(Access.of(actor, Action.MAINTAIN, Commit.MAIN), Blocking.ALLOWED);
        GraphState state = writes.latest();
        try (Lease _ = writes.leases().take(state)) {
            return Repair.run(state, blobs, confirm);
        }
    }
}
