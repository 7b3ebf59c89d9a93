package omnigraph.graph.changes;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.export.Export;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.reclaim.Leases;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** A graph's diffs and change feed. Each call sees every commit that was acknowledged before it. */
public final class Changes {
    private final Sources sources;
    private final Suspects suspects;
    private final Predicate<String> mayRead;

    public record Sources(
            Coordinator coordinator,
            Leases leases,
            CommitWatch watch,
            BlobStore blobs,
            Path scratch,
            @Nullable String release) {}

    public Changes(Sources sources) {
        this(sources, new Suspects(), _ -> true);
    }

    private Changes(Sources sources, Suspects suspects, Predicate<String> mayRead) {
        this.sources = sources;
        this.suspects = suspects;
        this.mayRead = mayRead;
    }

    /** For a server: the same for one who may read only these branches, and finds no others, whatever their tokens say. */
    public Changes limitedTo(Predicate<String> branches) {
        return new Changes(sources, suspects, mayRead.and(branches));
    }

    /** The net change between any two states. Each side is a branch or the id of a commit. */
    public DiffPage diff(String from, String to, PageRequest page) {
        return read(state -> new Diffs(state, suspects, mayRead, page).between(from, to));
    }

    /** What the source has changed since its merge base with the target. */
    public DiffPage branchDiff(String source, String target, PageRequest page) {
        return read(state -> new Diffs(state, suspects, mayRead, page).sinceBase(source, target));
    }

    /** How a commit differs from its first parent. Refused if it adds, drops or renames a wanted type or property. */
    public DiffPage ofCommit(String id, PageRequest page) {
        return read(state -> new Diffs(state, suspects, mayRead, page).ofCommit(id));
    }

    public FeedPage poll(FeedRequest request) {
        checkReadable(request.branch());
        return read(state ->
                new Feed(state, suspects, mayRead, state.branch(request.branch(), Blocking.ALLOWED), request).read());
    }

    /**
     * Completes once another poll from this cursor is worth making: the branch has moved or is gone, or the graph has
     * failed, closed or been deployed to. It does so on a thread that all waiters share. Cancel or complete it to stop waiting.
     */
    public CompletableFuture<Void> whenMoved(String branch, String cursor) {
        checkReadable(branch);
        return sources.watch.whenMoved(branch, FeedPosition.parseCursor(cursor), sources.release);
    }

    /** The branch's head, for a consumer to start from. The filter's ops bind only the cursor. */
    public Baseline baseline(String branch, ChangeFilter filter) {
        checkReadable(branch);
        return read(state -> {
            Head head = state.head(branch);
            filter.checkTypes(head.catalog());
            return new Baseline(
                    head.commit(),
                    FeedPosition.after(head.commit(), head.line().id(), filter).toString(),
                    new Export(
                            head,
                            filter::takes,
                            sources.blobs,
                            sources.scratch,
                            Export.SLICE_BYTES,
                            sources.leases.take(state)));
        });
    }

    private void checkReadable(String branch) {
        if (!mayRead.test(branch)) {
            throw GraphState.branchNotFound(branch);
        }
    }

    private <T> T read(Function<GraphState, T> work) {
        GraphState state = sources.coordinator.fresh(Blocking.ALLOWED);
        state.checkRelease(sources.release, Blocking.ALLOWED);
        try (Lease _ = sources.leases.take(state)) {
            return work.apply(state);
        }
    }
}
