package omnigraph.graph.state;

import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Records.Kind;
import omnigraph.storage.paged.PagedMap;
import org.jspecify.annotations.Nullable;

/** Writes the part of a ledger that is above a floor into pages of its own, a batch at a time. */
final class LedgerCopy {
    private static final long BATCH_BYTES = 16L << 20;
    private static final int HEAP_BYTES_PER_RECORD = 160;

    private final Floor floor;
    private final SortedMap<String, byte @Nullable []> batch = new TreeMap<>();
    private long batchBytes;
    private PagedMap written;
    private @Nullable String leastRemoved;
    private @Nullable String greatestRemoved;

    private LedgerCopy(Floor floor, PagedMap empty) {
        this.floor = floor;
        this.written = empty;
    }

    /** Gives the root of the new map. */
    static String write(GraphState state, Floor floor, PagedMap empty) {
        LedgerCopy copy = new LedgerCopy(floor, empty);
        for (Position position : floor.anchored()) {
            Ledger.over(empty)
                    .with(state.headAt(position).asAnchor(), 0)
                    .records()
                    .forEach(copy::put);
        }
        Records records = state.ledger().records();
        copy.leastRemoved = records.get(Ledger.REMOVED, Ledger.LEAST, Blocking.ALLOWED);
        copy.greatestRemoved = records.get(Ledger.REMOVED, Ledger.GREATEST, Blocking.ALLOWED);
        records.forEach(copy::offer);
        Records.over(empty)
                .put(Ledger.REMOVED, Ledger.LEAST, copy.leastRemoved, 0)
                .put(Ledger.REMOVED, Ledger.GREATEST, copy.greatestRemoved, 0)
                .forEach(copy::put);
        return copy.written.with(copy.batch).root();
    }

    private void offer(String key, byte[] value) {
        if (stays(key, value)) {
            put(key, value);
        } else if (isOf(key, List.of(Ledger.COMMITS))) {
            String id = ownPart(key);
            leastRemoved = leastRemoved == null || id.compareTo(leastRemoved) < 0 ? id : leastRemoved;
            greatestRemoved = greatestRemoved == null || id.compareTo(greatestRemoved) > 0 ? id : greatestRemoved;
        }
    }

    /** A record of any kind that is not named here does. */
    private boolean stays(String key, byte[] value) {
        if (isOf(key, List.of(Ledger.COMMITS, Ledger.ASIDE))) {
            return floor.retained()
                    .contains(Decoder.decode(value, Decoder::commit).position());
        }
        if (isOf(key, List.of(Ledger.CHANGES))) {
            return floor.retained().contains(position(key)) || floor.bridged().contains(position(key));
        }
        if (isOf(key, List.of(Ledger.ANCHORS))) {
            return floor.retained().contains(position(key));
        }
        if (isOf(key, List.of(Ledger.ANCHORED))) {
            return floor.retained().contains(new Position(line(key), Decoder.decode(value, Decoder::number)));
        }
        return !isOf(key, List.of(Ledger.LINES, Ledger.MERGES, Ledger.REACH))
                || floor.lines().contains(line(key));
    }

    private void put(String key, byte[] value) {
        batch.put(key, value);
        batchBytes += value.length + HEAP_BYTES_PER_RECORD;
        if (batchBytes > BATCH_BYTES) {
            written = written.with(batch);
            batch.clear();
            batchBytes = 0;
        }
    }

    private static boolean isOf(String key, List<Kind<?>> kinds) {
        return kinds.stream().anyMatch(kind -> key.startsWith(kind.prefix()));
    }

    /** Without the letter of its kind. */
    private static String ownPart(String key) {
        return key.substring(1);
    }

    private static String line(String key) {
        return ownPart(key).split("/", 2)[0];
    }

    private static Position position(String key) {
        return new Position(line(key), HexFormat.fromHexDigitsToLong(key, key.indexOf('/') + 1, key.length()));
    }
}
