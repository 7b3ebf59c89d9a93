package omnigraph.graph.state;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.DataFiles;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;

/** Saves and restores states, so that opening a graph never replays more than the end of its log. */
public final class Checkpoints {
    private static final String ROOTS = "checkpoints/roots/";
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

    /** Stores what the state's own checkpoint lacks, and shares the rest with it. */
    public Checkpoint save(GraphState state) {
        Checkpoint saved = new Checkpoint(
                state.sequence(),
                state.ledger().save(),
                receipts.save(
                        state.checkpoint().receipts(), state.receipts().values().map(GraphState.Logged::receipt)));
        // A rival's checkpoint of the same entry is as good as ours.
        store.putIfAbsent(key(saved.sequence()), ROOT_FORMAT.wrap(Encoder.encode(saved, Encoder::checkpoint)));
        return saved;
    }

    /** The newest saved state. It reads no page yet. */
    GraphState restore() {
        List<String> roots = store.list(ROOTS);
        Checkpoint checkpoint = roots.isEmpty() ? Checkpoint.NONE : read(roots.getLast());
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

    private static String key(long sequence) {
        return String.format(Locale.ROOT, "%s%020d", ROOTS, sequence);
    }
}
