package omnigraph.graph.index;

import omnigraph.compiler.type.Scalar;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** Numbers distinct keys from 0, in the order in which they arrive. */
public final class KeyDictionary {
    public static final int ABSENT = -1;
    /** A good number of keys to {@link #prefetch} at once. */
    public static final int PREFETCH_KEYS = 128;

    /** A smaller dictionary is in the processor's cache anyway. */
    private static final int PREFETCH_MIN_KEYS = 8192;

    private final TextColumn keys;
    /** Open addressing. A cell holds a key's hash above its number plus one, so a miss rarely reads a key. */
    private long[] cells;

    @SuppressWarnings("UnusedVariable") // The JIT would drop reads whose values go nowhere.
    private int prefetched;

    public KeyDictionary(int expectedKeys) {
        keys = (TextColumn) Column.of(Scalar.STRING, expectedKeys);
        cells = new long[Integer.highestOneBit(Math.max(4, expectedKeys + expectedKeys / 2)) * 2];
    }

    public int size() {
        return keys.size();
    }

    public Key key(int number) {
        return Key.of(keys, number);
    }

    /** The key's number, or {@link #ABSENT}. */
    public int find(Key key) {
        return (int) cells[probe(key)] - 1;
    }

    /** The key's number, which is {@code size() - 1} if the key is new. */
    public int add(Key key) {
        int at = probe(key);
        if (cells[at] != 0) {
            return (int) cells[at] - 1;
        }
        keys.addUtf8(key.bytes, key.from, key.to);
        cells[at] = (long) key.hash << Integer.SIZE | size();
        if (size() > cells.length / 3 * 2) {
            grow();
        }
        return size() - 1;
    }

    /**
     * Brings what a search for these keys will read into the processor's cache. A search is three misses, each waiting
     * for the one before; here nothing waits, so the misses of all the keys overlap. Nulls are skipped.
     */
    public void prefetch(@Nullable Key[] wanted, int count) {
        if (size() < PREFETCH_MIN_KEYS) {
            return;
        }
        int[] places = new int[count];
        for (int i = 0; i < count; i++) {
            Key key = wanted[i];
            places[i] = key == null ? 0 : (int) cells[key.hash & (cells.length - 1)];
        }
        for (int i = 0; i < count; i++) {
            places[i] = keys.start(Math.max(0, places[i] - 1));
        }
        byte[] bytes = keys.utf8();
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += bytes[Math.min(places[i], bytes.length - 1)];
        }
        prefetched = sum;
    }

    public long bytes() {
        return keys.bytes() + (long) Long.BYTES * cells.length;
    }

    /** The cell that holds the key, or the empty one where it belongs. */
    private int probe(Key key) {
        int mask = cells.length - 1;
        for (int at = key.hash & mask; ; at = (at + 1) & mask) {
            long cell = cells[at];
            if (cell == 0 || (hashIn(cell) == key.hash && key.matches(keys, (int) cell - 1))) {
                return at;
            }
        }
    }

    private void grow() {
        long[] larger = new long[cells.length * 2];
        int mask = larger.length - 1;
        for (long cell : cells) {
            if (cell != 0) {
                int at = hashIn(cell) & mask;
                while (larger[at] != 0) {
                    at = (at + 1) & mask;
                }
                larger[at] = cell;
            }
        }
        cells = larger;
    }

    private static int hashIn(long cell) {
        return (int) (cell >>> Integer.SIZE);
    }
}
