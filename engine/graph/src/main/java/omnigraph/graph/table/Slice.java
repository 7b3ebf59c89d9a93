package omnigraph.graph.table;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.column.Column;

/**
 * Consecutive rows of one file or of the overlay, for one who passes over a whole table once. They are read past the
 * cache, so the pass evicts nothing.
 */
public final class Slice {
    private static final int MAX_ROWS = 1 << 16;

    private final Table table;
    private final int file;
    private final int from;
    private final int to;
    private final long bytes;

    private Slice(Table table, int file, int from, int to, long bytes) {
        this.table = table;
        this.file = file;
        this.from = from;
        this.to = to;
        this.bytes = bytes;
    }

    /** Cuts the table into slices of about {@code maxBytes} each, going by the mean size of each file's rows. */
    public static List<Slice> of(Table table, long maxBytes) {
        List<Slice> slices = new ArrayList<>();
        for (int file = 0; file <= table.files.length; file++) {
            boolean isOverlay = file == table.files.length;
            int rows =
                    isOverlay ? table.overlay.size() : table.files[file].data().rows();
            long bytes = isOverlay
                    ? Change.bytes(table.changes())
                    : table.files[file].data().heapBytes();
            long rowBytes = bytes / Math.max(1, rows) + 1;
            int step = Math.clamp(maxBytes / rowBytes, 1, MAX_ROWS);
            for (int from = 0; from < rows; from += step) {
                int to = Math.min(rows, from + step);
                slices.add(new Slice(table, file, from, to, rowBytes * (to - from)));
            }
        }
        return slices;
    }

    /** Dead ones included. */
    public int rows() {
        return to - from;
    }

    /** About how much heap all its columns take. */
    public long bytes() {
        return bytes;
    }

    public boolean isLive(int offset) {
        return table.isLive(table.starts[file] + from + offset);
    }

    /** Columns that the caller owns, with a place for every row. What a dead row has there means nothing. */
    public List<Column> read(List<Property> columns) {
        if (file < table.files.length) {
            return table.dataFiles.store().read(table.type(), table.files[file].data(), columns, from, to);
        }
        return columns.stream().map(this::fromOverlay).toList();
    }

    private Column fromOverlay(Property column) {
        int position = table.type().position(column);
        Column values = Column.of(column.type(), rows());
        for (int offset = 0; offset < rows(); offset++) {
            values.add(isLive(offset) ? table.overlay.change(from + offset).row()[position] : null);
        }
        return values;
    }
}
