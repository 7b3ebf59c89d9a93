package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Pin;
import omnigraph.graph.index.SortedIndex;
import omnigraph.storage.column.Column;

/**
 * One operation's way to the live rows whose value in a column lies in a range. The overlay is small and has no sorted
 * index, so its live rows are all given, for the caller to test. Not thread-safe.
 */
public final class RangeCursor {
    private final TableReader reader;
    private final Table table;
    private final int column;
    private final List<Pin<SortedIndex>> indexes = new ArrayList<>();
    private final Test isBelow;
    private final Test isAbove;

    private int file;
    private int position;
    private int end;

    @FunctionalInterface
    public interface Test {
        boolean holds(Column values, int row);
    }

    public RangeCursor(TableReader reader, Property column, Test isBelow, Test isAbove) {
        this.reader = reader;
        this.table = reader.table();
        this.column = table.type().position(column);
        this.isBelow = isBelow;
        this.isAbove = isAbove;
        for (SharedFile each : table.files) {
            indexes.add(
                    table.dataFiles.cache().pin(table.dataFiles.sorted(table.type(), each, column), reader.blocking));
        }
    }

    /** Starts again, with the range as it now is. */
    public void rewind() {
        enter(0);
    }

    /** Appends up to {@code wanted} rows, and tells whether there may be more. */
    public boolean next(int wanted, IntArrayList out) {
        int stop = position + Math.min(wanted, end - position);
        if (file == indexes.size()) {
            table.addLive(position, stop, out);
        } else {
            SortedIndex index = indexes.get(file).get();
            for (int at = position; at < stop; at++) {
                reader.addIfLive(table.starts[file] + index.row(at), out);
            }
        }
        position = stop;
        if (position == end && file < indexes.size()) {
            enter(file + 1);
        }
        return position < end || file < indexes.size();
    }

    private void enter(int next) {
        file = next;
        if (file == indexes.size()) {
            position = table.overlayStart();
            end = table.rowLimit();
        } else {
            SortedIndex index = indexes.get(file).get();
            Column values = reader.column(file, column);
            position = SortedIndex.firstNot(0, index.size(), at -> isBelow.holds(values, index.row(at)));
            end = SortedIndex.firstNot(position, index.size(), at -> !isAbove.holds(values, index.row(at)));
        }
    }
}
