package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.cache.Pin;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table, wherever they lie. What is not cached takes one call to Lance for each file and column. Whole
 * columns are decoded once that has cost as much, but only if they will stay cached.
 */
public final class ScatteredRows {
    private final Table table;
    private final int[] rows;

    /** Places in {@link #rows}, from the least row to the greatest. */
    private final int[] order;

    /** The rows are live and distinct. */
    public ScatteredRows(Table table, int[] rows) {
        this.table = table;
        this.rows = rows;
        order = IntStream.range(0, rows.length).toArray();
        IntArrays.quickSortIndirect(order, rows);
    }

    /** About how much heap a row takes in the file where they are largest. */
    public static long rowBytes(Table table) {
        return Arrays.stream(table.files)
                .mapToLong(file -> file.data().heapBytes() / file.data().rows())
                .max()
                .orElse(0);
    }

    /** The value of each row in this column. */
    public @Nullable Object[] read(Property column) {
        @Nullable Object[] values = new Object[rows.length];
        for (int from = 0, to; from < rows.length; from = to) {
            int end = table.endOfFile(rows[order[from]]);
            to = from + 1;
            while (to < rows.length && rows[order[to]] < end) {
                to++;
            }
            readFromOneFile(column, from, to, values);
        }
        return values;
    }

    private void readFromOneFile(Property column, int from, int to, @Nullable Object[] values) {
        int file = table.fileOf(rows[order[from]]);
        int[] offsets = new int[to - from];
        Arrays.setAll(offsets, i -> rows[order[from + i]] - table.starts[file]);
        if (file == table.files.length) {
            int position = table.type().position(column);
            for (int i = 0; i < offsets.length; i++) {
                values[order[from + i]] = table.overlay.change(offsets[i]).row()[position];
            }
            return;
        }
        DerivedCache cache = table.dataFiles.cache();
        SharedFile shared = table.files[file];
        Pin<Column> whole = cache.pin(table.dataFiles.column(table.type(), shared, column), Blocking.ALLOWED);
        Pin<Column> taken = cache.pin(table.dataFiles.taken(table.type(), shared, column, offsets), Blocking.ALLOWED);
        boolean takes = !whole.isReady()
                && (taken.isReady() || !fitsCache() || Rent.paysForTake(cache, shared, column, offsets.length));
        Column source = takes ? taken.get() : whole.get();
        for (int i = 0; i < offsets.length; i++) {
            values[order[from + i]] = source.get(takes ? i : offsets[i]);
        }
    }

    /** Beside another of its size, since a diff reads two. */
    private boolean fitsCache() {
        long bytes = Arrays.stream(table.files)
                .mapToLong(file -> file.data().heapBytes())
                .sum();
        return bytes <= table.dataFiles.cache().budgetBytes() / 2;
    }
}
