package omnigraph.graph.state;

import io.vavr.collection.HashMap;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.DataFiles;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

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
        SortedMap<String, byte @Nullable []> heads = new TreeMap<>();
        state.heads().forEach((branch, head) -> heads.put(branch, Encoder.of(head)));
        SortedMap<String, byte @Nullable []> commits = new TreeMap<>();
        for (GraphState.Logged logged : state.recent()) {
            if (logged.event() instanceof Event.Committed committed) {
                commits.put(
                        committed.commit().id(),
                        ByteBuffer.allocate(Long.BYTES)
                                .putLong(logged.sequence())
                                .array());
            }
        }
        Checkpoint last = state.checkpoint();
        Checkpoint saved = new Checkpoint(
                state.sequence(),
                map(last == null ? null : last.heads()).with(heads).root(),
                map(last == null ? null : last.commits()).with(commits).root(),
                receipts.save(
                        last == null ? List.of() : last.receipts(),
                        state.receipts().values()));
        // A rival's checkpoint of the same entry is as good as ours.
        store.putIfAbsent(key(saved.sequence()), ROOT_FORMAT.wrap(Encoder.of(saved)));
        return saved;
    }

    /** The newest saved state that comes before this entry. */
    GraphState restoreBefore(long sequence) {
        String limit = key(sequence);
        return store.list(ROOTS).reversed().stream()
                .filter(key -> key.compareTo(limit) < 0)
                .findFirst()
                .map(this::restore)
                .orElse(GraphState.empty(files));
    }

    /** The entry that holds this commit. */
    OptionalLong find(GraphState state, String commit) {
        for (GraphState.Logged logged : state.recent()) {
            if (logged.event() instanceof Event.Committed committed
                    && committed.commit().id().equals(commit)) {
                return OptionalLong.of(logged.sequence());
            }
        }
        Checkpoint last = state.checkpoint();
        byte[] sequence = last == null ? null : map(last.commits()).get(commit);
        return sequence == null
                ? OptionalLong.empty()
                : OptionalLong.of(ByteBuffer.wrap(sequence).getLong());
    }

    private GraphState restore(String key) {
        byte[] envelope = store.get(key);
        if (envelope == null) {
            throw new GraphException(ErrorCode.CORRUPT, key + " is missing");
        }
        ByteBuffer body = ROOT_FORMAT.unwrap(envelope, key);
        byte[] bytes = new byte[body.remaining()];
        body.get(bytes);
        Checkpoint checkpoint = Decoder.checkpointOf(bytes);
        HashMap<String, Head> heads = HashMap.empty();
        for (var branch : map(checkpoint.heads()).from("")) {
            heads = heads.put(branch.getKey(), Decoder.headOf(branch.getValue(), files));
        }
        return GraphState.at(checkpoint, heads, files);
    }

    private PagedMap map(@Nullable String root) {
        return root == null ? PagedMap.empty(store) : PagedMap.at(store, root);
    }

    private static String key(long sequence) {
        return String.format(Locale.ROOT, "%s%020d", ROOTS, sequence);
    }
}
