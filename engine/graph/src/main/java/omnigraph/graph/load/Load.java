package omnigraph.graph.load;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.Sealed;
import omnigraph.graph.write.Validator;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Takes staged records to one commit. A small load runs in its turn like any write. A large one is {@link Prepared} on
 * its caller's thread and catches up there, so that its turn costs only the few commits that came last.
 */
public final class Load {
    /** After losing to this many bulk writes a load is prepared in its turn, so that it cannot starve. */
    private static final int MAX_PREPARATIONS = 3;

    /** Catching up ends after so many rounds, or with one that found few commits. */
    private static final int MAX_CATCH_UPS = 16;

    private static final int FEW_COMMITS = 32;

    private final WriteOptions options;
    private final LoadMode mode;
    private final Staging staging;
    private final WriteLimits limits;
    private final Supplier<GraphState> latest;
    private final DataFiles files;
    private final Leftovers leftovers;

    /** By type id. */
    private final Map<Integer, Placement> placements = new LinkedHashMap<>();

    // Set on the queue's thread, and read once the queue has answered.
    private List<TableChange> proposed = List.of();
    private boolean mayBePublished;

    public Load(WriteOptions options, LoadMode mode, Staging staging, WriteLimits limits, Supplier<GraphState> latest) {
        this.options = options;
        this.mode = mode;
        this.staging = staging;
        this.limits = limits;
        this.latest = latest;
        files = staging.files();
        leftovers = new Leftovers(files);
    }

    /** {@code queue} commits a write and waits for it. Whatever is known not to be published is deleted afterwards. */
    public LoadResult commit(Function<Write<LoadResult>, LoadResult> queue) {
        try {
            for (StagedTable table : staging.tables()) {
                Placement placement = new Placement(table, mode, files);
                placements.put(placement.type().id(), placement);
                leftovers.add(table.rows());
                placement.checkIdsAreDistinct();
            }
            return isLarge() ? commitLarge(queue) : takeTurn(queue, state -> sealSmall(head(state)));
        } finally {
            cleanUp();
        }
    }

    /** An overwrite of few records may still remove many entities, and must look at all their edges. */
    private boolean isLarge() {
        return staging.tables().stream()
                .anyMatch(table -> mode == LoadMode.OVERWRITE || !table.rows().isSmall());
    }

    private LoadResult commitLarge(Function<Write<LoadResult>, LoadResult> queue) {
        var overtaken = new GraphException(ErrorCode.UNAVAILABLE, "another write overtook the load");
        for (int preparations = 1; ; preparations++) {
            boolean last = preparations == MAX_PREPARATIONS;
            Prepared ready = catchUp(prepare(head(latest.get())));
            if (ready == null && !last) {
                continue;
            }
            try {
                return takeTurn(queue, state -> {
                    Prepared current = ready == null ? null : carry(ready, state);
                    if (current == null && !last) {
                        throw overtaken;
                    }
                    return (current == null ? prepare(head(state)) : current).seal();
                });
            } catch (GraphException failure) {
                if (failure != overtaken) {
                    throw failure;
                }
            }
        }
    }

    private LoadResult takeTurn(Function<Write<LoadResult>, LoadResult> queue, Function<GraphState, Sealed> seal) {
        Write<LoadResult> write = state -> {
            Sealed sealed = seal.apply(state);
            proposed = sealed.changes();
            mayBePublished = true;
            return sealed.commit(head(state), options, this::result);
        };
        return queue.apply(write.onDiscard(() -> mayBePublished = false));
    }

    private Sealed sealSmall(Head head) {
        Sealed sealed = draft(head).seal();
        for (TableChange change : sealed.changes()) {
            if (change instanceof TableChange.Rewritten(int table, var version, var _) && version != null) {
                EntityType type = Objects.requireNonNull(placements.get(table)).type();
                leftovers.add(type, version, head.state(type).base());
            }
        }
        return sealed;
    }

    private Prepared prepare(Head head) {
        return Prepared.of(head, draft(head), placements, leftovers);
    }

    private @Nullable Prepared catchUp(Prepared prepared) {
        Prepared current = prepared;
        long behind = Long.MAX_VALUE;
        for (int round = 0; round < MAX_CATCH_UPS && behind > FEW_COMMITS; round++) {
            GraphState state = latest.get();
            behind = head(state).commit().generation() - current.head().commit().generation();
            current = carry(current, state);
            if (current == null) {
                return null;
            }
            current = current.folded(limits.overlayBytes(), leftovers);
        }
        return current;
    }

    private @Nullable Prepared carry(Prepared prepared, GraphState state) {
        Head head = head(state);
        var commits = state.sinceIfRetained(prepared.head());
        return commits == null ? null : prepared.after(commits, head);
    }

    private Head head(GraphState state) {
        Head head = state.head(options.branch());
        if (head.catalog() != staging.catalog()) {
            throw new GraphException(ErrorCode.UNAVAILABLE, "the schema changed during the load; nothing was written");
        }
        return head;
    }

    private Draft draft(Head head) {
        Draft draft = new Draft(head, limits);
        placements.values().forEach(placement -> placement.placeIn(draft, leftovers));
        Validator.checkRelations(draft, (failure, type, id) -> {
            Placement placement = placements.get(type.id());
            return placement == null ? failure : placement.locate(failure, id);
        });
        if (mode == LoadMode.OVERWRITE) {
            Validator.checkKeptEdges(draft, placements.keySet());
        }
        return draft;
    }

    private void cleanUp() {
        try {
            leftovers.discardAllBut(mayBePublished ? proposed : List.of());
            if (!mayBePublished) {
                staging.discard();
            }
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Load.class).warn("Some files that a load did not publish stay on disk", failure);
        }
    }

    private LoadResult result(@Nullable Commit commit) {
        SortedMap<String, Long> nodes = new TreeMap<>();
        SortedMap<String, Long> edges = new TreeMap<>();
        boolean skippedEmbeddings = false;
        for (StagedTable table : staging.tables()) {
            EntityType type = table.rows().type();
            (type instanceof NodeType ? nodes : edges).put(type.name(), table.size());
            skippedEmbeddings |= !staging.embeds() && !EmbeddedProperty.of(type).isEmpty();
        }
        return new LoadResult(nodes, edges, skippedEmbeddings, commit);
    }
}
