package omnigraph.graph.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/**
 * Finds and stores receipts. Their keys are random, so one tree would have most of its pages copied by each checkpoint.
 * Instead a checkpoint adds a run, which swallows the runs of about its size before it, and a run is dropped whole when
 * its last receipt expires. Nearly every key that is looked up is new, which a run's Bloom filter tells without a read.
 */
public final class Receipts {
    /** A merge holds its run in memory. */
    private static final long MAX_MERGED_BYTES = 32L << 20;

    private static final double FALSE_HITS = 1e-4;
    private static final String FILTER_KEY = "";

    private final ObjectStore store;
    /** By the root of their run. */
    private final Map<String, BloomFilter<CharSequence>> filters = new ConcurrentHashMap<>();

    /** A paged map of receipts by their keys, which is never changed. */
    public record Run(String root, long bytes, long expiresAtMillis) {}

    Receipts(ObjectStore store) {
        this.store = store;
    }

    /** Null if the key is new, or has expired. */
    public @Nullable Receipt find(GraphState state, String key) {
        Receipt receipt =
                state.receipts().get(key).map(GraphState.Logged::receipt).getOrNull();
        if (receipt == null) {
            receipt = findIn(state.checkpoint().receipts(), key);
        }
        return receipt != null && receipt.expiresAtMillis() > System.currentTimeMillis() ? receipt : null;
    }

    /** The runs, oldest first, that hold these receipts and the live ones of {@code earlier}. */
    List<Run> save(List<Run> earlier, Iterable<Receipt> receipts) {
        long now = System.currentTimeMillis();
        List<Run> runs = new ArrayList<>(earlier);
        runs.removeIf(run -> run.expiresAtMillis <= now);
        NewRun added = new NewRun(now);
        receipts.forEach(receipt -> added.add(receipt, Encoder.encode(receipt, Encoder::receipt)));
        while (!runs.isEmpty() && added.wants(runs.getLast())) {
            added.addAll(runs.removeLast());
        }
        if (added.bytes > 0) {
            runs.add(added.write());
        }
        return List.copyOf(runs);
    }

    /** The live receipts of these runs, in runs that share no page with them. */
    List<Run> copy(List<Run> runs) {
        List<Run> copies = new ArrayList<>();
        for (Run run : runs) {
            NewRun copy = new NewRun(System.currentTimeMillis());
            copy.addAll(run);
            if (copy.bytes > 0) {
                copies.add(copy.write());
            }
        }
        return copies;
    }

    private @Nullable Receipt findIn(List<Run> runs, String key) {
        if (filters.size() > 2 * runs.size()) {
            filters.keySet().retainAll(runs.stream().map(Run::root).toList());
        }
        for (Run run : runs.reversed()) {
            if (filters.computeIfAbsent(run.root, this::readFilter).mightContain(key)) {
                byte[] found = PagedMap.at(store, run.root).get(key);
                if (found != null) {
                    return Decoder.decode(found, Decoder::receipt);
                }
            }
        }
        return null;
    }

    private BloomFilter<CharSequence> readFilter(String root) {
        byte[] bytes = Objects.requireNonNull(PagedMap.at(store, root).get(FILTER_KEY));
        try {
            return BloomFilter.readFrom(new ByteArrayInputStream(bytes), keyBytes());
        } catch (IOException impossibleAfterItsChecksum) {
            throw new UncheckedIOException(impossibleAfterItsChecksum);
        }
    }

    private static Funnel<CharSequence> keyBytes() {
        return Funnels.stringFunnel(US_ASCII);
    }

    private final class NewRun {
        private final SortedMap<String, byte @Nullable []> entries = new TreeMap<>();
        private final long nowMillis;
        private long bytes;
        private long expiresAtMillis;

        NewRun(long nowMillis) {
            this.nowMillis = nowMillis;
        }

        /** Newer receipts must come first, since a key that has expired can be used again. */
        void add(Receipt receipt, byte[] encoded) {
            if (receipt.expiresAtMillis() > nowMillis && entries.putIfAbsent(receipt.key(), encoded) == null) {
                bytes += encoded.length;
                expiresAtMillis = Math.max(expiresAtMillis, receipt.expiresAtMillis());
            }
        }

        void addAll(Run older) {
            for (var entry : PagedMap.at(store, older.root).from(FILTER_KEY)) {
                if (!entry.getKey().equals(FILTER_KEY)) {
                    add(Decoder.decode(entry.getValue(), Decoder::receipt), entry.getValue());
                }
            }
        }

        boolean wants(Run older) {
            return older.bytes < 2 * bytes && older.bytes + bytes <= MAX_MERGED_BYTES;
        }

        Run write() {
            BloomFilter<CharSequence> filter = BloomFilter.create(keyBytes(), entries.size(), FALSE_HITS);
            entries.keySet().forEach(filter::put);
            var stored = new ByteArrayOutputStream();
            try {
                filter.writeTo(stored);
            } catch (IOException impossibleInMemory) {
                throw new UncheckedIOException(impossibleInMemory);
            }
            entries.put(FILTER_KEY, stored.toByteArray());
            String root = PagedMap.empty(store).with(entries).root();
            // So that the next write need not read it back.
            filters.put(root, filter);
            return new Run(root, bytes, expiresAtMillis);
        }
    }
}
