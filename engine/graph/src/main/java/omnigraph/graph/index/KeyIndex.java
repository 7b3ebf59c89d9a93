package omnigraph.graph.index;

import java.util.Arrays;
import java.util.List;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file, grouped by key. A group's rows lie at the positions from {@link #start} up to {@link #end}, in
 * file order. Rows with a null in the key are left out.
 */
public final class KeyIndex {
    private final KeyDictionary groups;
    // Both are null when each row is its own group, as in an index of ids.
    private final int @Nullable [] starts;
    private final int @Nullable [] rows;

    private KeyIndex(KeyDictionary groups, int @Nullable [] starts, int @Nullable [] rows) {
        this.groups = groups;
        this.starts = starts;
        this.rows = rows;
    }

    /** {@code expectDistinct} is a guess that only saves growing. */
    public static KeyIndex of(List<Column> columns, boolean expectDistinct) {
        int size = columns.getFirst().size();
        KeyDictionary groups = new KeyDictionary(expectDistinct ? size : size / 64);
        int[] groupOfRow = new int[size];
        @Nullable Key[] keys = new Key[KeyDictionary.PREFETCH_KEYS];
        for (int first = 0; first < size; first += keys.length) {
            int count = Math.min(keys.length, size - first);
            for (int i = 0; i < count; i++) {
                keys[i] = Key.of(columns, first + i);
            }
            groups.prefetch(keys, count);
            for (int i = 0; i < count; i++) {
                Key key = keys[i];
                groupOfRow[first + i] = key == null ? KeyDictionary.ABSENT : groups.add(key);
            }
        }
        return groups.size() == size ? new KeyIndex(groups, null, null) : countingSort(groups, groupOfRow);
    }

    private static KeyIndex countingSort(KeyDictionary groups, int[] groupOfRow) {
        int[] starts = new int[groups.size() + 1];
        for (int group : groupOfRow) {
            if (group != KeyDictionary.ABSENT) {
                starts[group + 1]++;
            }
        }
        for (int group = 0; group < groups.size(); group++) {
            starts[group + 1] += starts[group];
        }
        int[] next = Arrays.copyOf(starts, groups.size());
        int[] rows = new int[starts[groups.size()]];
        for (int row = 0; row < groupOfRow.length; row++) {
            if (groupOfRow[row] != KeyDictionary.ABSENT) {
                rows[next[groupOfRow[row]]++] = row;
            }
        }
        return new KeyIndex(groups, starts, rows);
    }

    public KeyDictionary groups() {
        return groups;
    }

    public int start(int group) {
        return starts == null ? group : starts[group];
    }

    public int end(int group) {
        return start(group + 1);
    }

    public int row(int position) {
        return rows == null ? position : rows[position];
    }

    /** How many rows the index holds. */
    public int size() {
        return start(groups.size());
    }

    public long bytes() {
        return groups.bytes() + (rows == null ? 0 : Integer.BYTES * ((long) rows.length + groups.size()));
    }
}
