package omnigraph.graph.maintain;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.maintain.OptimizeResult.Outcome;
import omnigraph.graph.state.Anchor;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.VersionWriter;
import omnigraph.graph.upkeep.SearchIndexes;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;
import omnigraph.storage.blob.BlobPack;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rewrites a head's tables so that their files hold nothing but their entities. It publishes a commit without changes,
 * anchored on the new versions, so diffs and merges pass it for free. What was written meanwhile stays an overlay.
 */
public final class Optimize implements Write<OptimizeResult> {
    private final Head base;
    private final OptimizeRequest request;
    private final @Nullable String actor;
    private final Map<EntityType, Rewrite> rewrites = new LinkedHashMap<>();

    /** Without a result there was nothing to do. */
    private record Rewrite(VersionWriter.@Nullable Written result, Duration took) {}

    /** Does the slow part, outside the queue. {@code cancelled} is asked between batches of rows. */
    public Optimize(
            Head base, OptimizeRequest request, @Nullable String actor, BlobStore blobs, BooleanSupplier cancelled) {
        this.base = base;
        this.request = request;
        this.actor = actor;
        Runnable checkWanted = () -> {
            if (cancelled.getAsBoolean()) {
                throw new GraphException(ErrorCode.CANCELLED, "the optimize was cancelled");
            }
        };
        List<EntityType> types = request.typesIn(base.catalog());
        BlobPack pack = blobs.newPack();
        try {
            Repacker repacker = new Repacker(base, blobs, pack);
            for (EntityType type : types) {
                long started = System.nanoTime();
                var result = rewrite(type, repacker, checkWanted);
                rewrites.put(type, new Rewrite(result, Duration.ofNanos(System.nanoTime() - started)));
            }
            checkWanted.run();
            pack.finish();
        } finally {
            pack.abort();
        }
        SearchIndexes.catchUp(
                types.stream().map(this::tableAfter).flatMap(SearchIndexes::missing), () -> !cancelled.getAsBoolean());
        checkWanted.run();
    }

    @Override
    public Attempt<OptimizeResult> attempt(GraphState state) {
        List<Event.Committed> later = state.sinceIfRetained(base);
        Head head = state.head(base.line().branch());
        Map<Integer, Anchor.Stored> optimized = new HashMap<>();
        Map<Integer, Table> tables = new HashMap<>();
        List<OptimizeResult.Dataset> datasets = new ArrayList<>();
        rewrites.forEach((type, rewrite) -> {
            VersionWriter.Written written = rewrite.result;
            List<Change> overlay = later == null ? null : rowChanges(type, later);
            if (written != null && overlay != null) {
                optimized.put(
                        type.id(),
                        new Anchor.Stored(
                                type.id(),
                                written.version(),
                                overlay,
                                head.state(type).stored().progress()));
                tables.put(type.id(), written.table().apply(overlay));
            }
            Outcome outcome =
                    written == null ? Outcome.UNCHANGED : overlay == null ? Outcome.DEFERRED : Outcome.OPTIMIZED;
            datasets.add(new OptimizeResult.Dataset(OptimizeRequest.keyOf(type), outcome, rewrite.took.toMillis()));
        });
        if (optimized.isEmpty()) {
            return new Attempt<>(null, new OptimizeResult(request.datasets(), datasets, null));
        }
        Commit commit = head.nextCommit(actor);
        List<Anchor.Stored> all = head.asAnchor().tables().stream()
                .map(table -> optimized.getOrDefault(table.table(), table))
                .toList();
        List<Event> events = List.of(
                new Event.Committed(commit, null, List.of()), new Event.Folded(new Anchor(commit, head.schema(), all)));
        return new Attempt<>(
                new Proposal(events, tables, head.overlayBytes()),
                new OptimizeResult(request.datasets(), datasets, commit));
    }

    private Table tableAfter(EntityType type) {
        VersionWriter.Written written = Objects.requireNonNull(rewrites.get(type)).result;
        return written == null ? base.table(type, Blocking.ALLOWED) : written.table();
    }

    private VersionWriter.@Nullable Written rewrite(EntityType type, Repacker repacker, Runnable checkWanted) {
        Table table = base.table(type, Blocking.ALLOWED);
        TableVersion version = base.state(type).base();
        RoaringBitmap moved = repacker.rowsToMove(table);
        boolean isDone = version != null
                && moved.isEmpty()
                && VersionWriter.isCompact(table)
                && base.files().store().hasSchemaOf(type, version);
        return isDone
                ? null
                : VersionWriter.compact(table, version, new VersionWriter.Moves(moved, repacker::move, checkWanted));
    }

    /** Null if these commits changed the table in any other way. */
    private static @Nullable List<Change> rowChanges(EntityType type, List<Event.Committed> commits) {
        List<Change> rows = new ArrayList<>();
        for (Event.Committed commit : commits) {
            if (commit.schema() != null) {
                return null;
            }
            for (TableChange change : commit.changes()) {
                if (change.table() == type.id()) {
                    if (!(change instanceof TableChange.Rows small)) {
                        return null;
                    }
                    rows.addAll(small.changes());
                }
            }
        }
        return rows;
    }
}
