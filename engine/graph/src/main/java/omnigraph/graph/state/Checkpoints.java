package omnigraph.graph.state;

import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.DataFiles;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;

/** Saves and restores states, so that opening a graph never replays more than the end of its log. */
public final class Checkpoints {
    public static final String ROOTS = "checkpoints/roots/";

    private static final Format ROOT_FORMAT = new Format("OGCP");

    private final ObjectStore store;
    private final DataFiles files;
    private final Receipts receipts;

    public Checkpoints(ObjectStore store, DataFiles files) {
        this.store = store;
        this.files = files;
        this.receipts = new Receipts(store);
    }

    public Receipts receipts() {
        return receipts;
    }

    /** Stores what the state's own checkpoint lacks, and shares the rest with it. Whoever opens the graph starts here. */
    public Checkpoint save(GraphState state) {
        Checkpoint saved = savePages(state);
        // A rival's checkpoint of the same entry is as good as ours.
        store.putIfAbsent(key(saved.sequence()), ROOT_FORMAT.wrap(Encoder.encode(saved, Encoder::checkpoint)));
        return saved;
    }

    /** The same without a root, so that it counts only if the log comes to name it. */
    public Checkpoint savePages(GraphState state) {
        return new Checkpoint(
                state.sequence(),
                state.logBytes(),
                state.epochs(),
                state.ledger().save(),
                saveReceipts(state, state.checkpoint().receipts()));
    }

    /** The state without what lies below the floor, in the next epoch, and all in new pages. It is not yet the graph's. */
    public GraphState prune(GraphState state, Floor floor) {
        return stateAt(new Checkpoint(
                state.sequence(),
                state.logBytes(),
                state.epochs().next(),
                LedgerCopy.write(state, floor, PagedMap.empty(store)),
                saveReceipts(state, receipts.copy(state.checkpoint().receipts()))));
    }

    /** Gives the action the newest saved state, and a newer one if a cleanup sweeps that away meanwhile. */
    void withNewest(Consumer<GraphState> action) {
        for (String root = newestRoot(); ; ) {
            try {
                action.accept(stateAt(root.isEmpty() ? Checkpoint.NONE : read(root)));
                return;
            } catch (GraphException failure) {
                String tried = root;
                root = failure.code() == ErrorCode.CORRUPT ? newestRoot() : tried;
                if (root.equals(tried)) {
                    throw failure;
                }
            }
        }
    }

    private List<Receipts.Run> saveReceipts(GraphState state, List<Receipts.Run> earlier) {
        return receipts.save(earlier, state.receipts().valuesIterator().map(GraphState.Logged::receipt));
    }

    private String newestRoot() {
        return Iterables.getFirst(store.list(ROOTS, "", 1), "");
    }

    /** Reads no page yet. */
    private GraphState stateAt(Checkpoint checkpoint) {
        return new GraphState(checkpoint, Ledger.over(PagedMap.at(store, checkpoint.ledger())), new Heads(files));
    }

    private Checkpoint read(String key) {
        byte[] envelope = store.get(key);
        if (envelope == null) {
            throw new GraphException(ErrorCode.CORRUPT, key + " is missing");
        }
        ByteBuffer body = ROOT_FORMAT.unwrap(envelope, key);
        byte[] bytes = new byte[body.remaining()];
        body.get(bytes);
        return Decoder.decode(bytes, Decoder::checkpoint);
    }

    /** The newest sorts first, so that finding it takes one short listing. */
    private static String key(long sequence) {
        return String.format(Locale.ROOT, "%s%020d", ROOTS, Long.MAX_VALUE - sequence);
    }
}
