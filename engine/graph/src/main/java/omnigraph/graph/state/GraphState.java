package omnigraph.graph.state;

import io.vavr.collection.HashMap;
import io.vavr.collection.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * The graph after one entry of the log.
 *
 * @param recent the commits since the checkpoint, newest first
 * @param bytesSinceCheckpoint about how much of the log a process must replay to open the graph
 */
public record GraphState(
        long sequence,
        HashMap<String, Head> heads,
        @Nullable Checkpoint checkpoint,
        List<Logged> recent,
        long bytesSinceCheckpoint,
        DataFiles files) {

    /** Where the log holds a commit. */
    public record Logged(String commit, long sequence) {}

    static GraphState empty(DataFiles files) {
        return new GraphState(0, HashMap.empty(), null, List.empty(), 0, files);
    }

    public Head head(String branch) {
        Head head = heads.get(branch).getOrNull();
        if (head == null) {
            throw new GraphException(ErrorCode.NOT_FOUND, "branch '%s' not found".formatted(branch));
        }
        return head;
    }

    /**
     * The state after one more event of the next entry, which {@link #entered} then completes.
     *
     * @param results by type id, such tables as the event's writer has already built
     */
    public GraphState apply(Event event, Map<Integer, Table> results) {
        return switch (event) {
            case Event.Committed committed -> {
                Commit commit = committed.commit();
                Head parent = commit.parent() == null
                        ? Head.of(commit, Objects.requireNonNull(committed.schema()), Map.of(), files)
                        : head(commit.branch());
                yield with(parent.apply(committed, results), recent.prepend(new Logged(commit.id(), sequence + 1)));
            }
            case Event.Folded fold -> with(head(fold.branch()).apply(fold, results), recent);
            case Event.Checkpointed(var newer)
            when checkpoint == null || checkpoint.sequence() < newer.sequence() ->
                new GraphState(
                        sequence,
                        heads,
                        newer,
                        recent.takeWhile(logged -> logged.sequence() > newer.sequence()),
                        0,
                        files);
            case Event.Checkpointed _ -> this;
        };
    }

    /** Whether every branch is at the same commit as in the other state. */
    public boolean hasCommitsOf(GraphState other) {
        return heads.mapValues(Head::commit).equals(other.heads.mapValues(Head::commit));
    }

    /** Completes an entry of this size. */
    public GraphState entered(int entryBytes) {
        return new GraphState(sequence + 1, heads, checkpoint, recent, bytesSinceCheckpoint + entryBytes, files);
    }

    private GraphState with(Head head, List<Logged> commits) {
        return new GraphState(
                sequence, heads.put(head.commit().branch(), head), checkpoint, commits, bytesSinceCheckpoint, files);
    }
}
