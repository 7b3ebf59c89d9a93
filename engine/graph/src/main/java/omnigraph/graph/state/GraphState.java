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
 * @param recent the commits and receipts since the checkpoint, newest first
 * @param receipts those of {@code recent}, by key
 * @param writes grows with each commit and receipt, but not with upkeep. Comparable only within one handle
 * @param bytesSinceCheckpoint about how much of the log a process must replay to open the graph
 */
public record GraphState(
        long sequence,
        HashMap<String, Head> heads,
        @Nullable Checkpoint checkpoint,
        List<Logged> recent,
        HashMap<String, Receipt> receipts,
        long writes,
        long bytesSinceCheckpoint,
        DataFiles files) {

    /** An event, and the entry that holds it. */
    public record Logged(Event event, long sequence) {}

    static GraphState empty(DataFiles files) {
        return new GraphState(0, HashMap.empty(), null, List.empty(), HashMap.empty(), 0, 0, files);
    }

    static GraphState at(Checkpoint checkpoint, HashMap<String, Head> heads, DataFiles files) {
        return new GraphState(checkpoint.sequence(), heads, checkpoint, List.empty(), HashMap.empty(), 0, 0, files);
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
                yield afterWrite(event, heads.put(commit.branch(), parent.apply(committed, results)), receipts);
            }
            case Receipt receipt -> afterWrite(event, heads, receipts.put(receipt.key(), receipt));
            case Event.Folded fold -> {
                var folded = heads.put(fold.branch(), head(fold.branch()).apply(fold, results));
                yield new GraphState(
                        sequence, folded, checkpoint, recent, receipts, writes, bytesSinceCheckpoint, files);
            }
            case Event.Checkpointed(var newer) ->
                checkpoint == null || checkpoint.sequence() < newer.sequence() ? startingAt(newer) : this;
        };
    }

    /** Completes an entry of this size. */
    public GraphState entered(int entryBytes) {
        return new GraphState(
                sequence + 1, heads, checkpoint, recent, receipts, writes, bytesSinceCheckpoint + entryBytes, files);
    }

    private GraphState afterWrite(Event event, HashMap<String, Head> newHeads, HashMap<String, Receipt> newReceipts) {
        List<Logged> logged = recent.prepend(new Logged(event, sequence + 1));
        return new GraphState(
                sequence, newHeads, checkpoint, logged, newReceipts, writes + 1, bytesSinceCheckpoint, files);
    }

    private GraphState startingAt(Checkpoint newer) {
        List<Logged> later = recent.takeWhile(logged -> logged.sequence() > newer.sequence());
        HashMap<String, Receipt> laterReceipts = HashMap.empty();
        for (Logged logged : later.reverse()) {
            if (logged.event() instanceof Receipt receipt) {
                laterReceipts = laterReceipts.put(receipt.key(), receipt);
            }
        }
        return new GraphState(sequence, heads, newer, later, laterReceipts, writes, 0, files);
    }
}
