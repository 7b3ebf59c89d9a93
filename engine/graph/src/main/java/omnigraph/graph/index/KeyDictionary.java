package omnigraph.graph.index;

import omnigraph.compiler.type.Scalar;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;

/** Numbers distinct keys from 0, in the order in which they arrive. */
public final class KeyDictionary {
    public static final int ABSENT = -1;

    private final TextColumn keys;
    /** Open addressing. A cell holds a key's hash above its number plus one, so a miss rarely reads a key. */
    private long[] cells;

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
