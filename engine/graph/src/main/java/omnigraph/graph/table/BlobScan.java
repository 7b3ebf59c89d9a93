package omnigraph.graph.table;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.TableStore;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the Blobs that the live rows of many tables name. It reads a file once, past the cache, however many share it. */
public final class BlobScan {
    private static final int SLICE_ROWS = 16_384;

    private final TableStore store;
    private final Consumer<BlobValue.Managed> found;
    private final Map<FileColumn, Cells> columns = new HashMap<>();

    private record FileColumn(DataFile file, int property) {}

    private record Cells(EntityType type, Property property, RoaringBitmap live, RoaringBitmap read) {}

    /** {@code found} may be given a value more than once. */
    public BlobScan(TableStore store, Consumer<BlobValue.Managed> found) {
        this.store = store;
        this.found = found;
    }

    /** {@code blobs} are the columns of its files to look in. Those wait for {@link #readFiles}. */
    public void add(Table table, List<Property> blobs) {
        for (int file = 0; file < table.files.length; file++) {
            int start = table.starts[file];
            RoaringBitmap live = RoaringBitmap.addOffset(table.live(start, table.starts[file + 1]), -start);
            for (Property blob : blobs) {
                columns.computeIfAbsent(
                                new FileColumn(table.files[file].data(), blob.id()),
                                _ -> new Cells(table.type(), blob, new RoaringBitmap(), new RoaringBitmap()))
                        .live
                        .or(live);
            }
        }
        int row = table.overlayStart();
        for (Change change : table.changes()) {
            if (table.isLive(row++)) {
                add(change);
            }
        }
    }

    public void add(Change change) {
        for (Object value : change.row()) {
            report(value);
        }
    }

    /** Reads the rows that were added since the last call. */
    public void readFiles() {
        columns.forEach((column, cells) -> {
            RoaringBitmap unread = RoaringBitmap.andNot(cells.live, cells.read);
            for (long next = unread.nextValue(0); next >= 0; ) {
                int from = (int) next;
                int to = (int) Math.min(column.file.rows(), next + SLICE_ROWS);
                Column values = store.read(cells.type, column.file, cells.property, from, to);
                unread.forEachInRange(from, to - from, row -> report(values.get(row - from)));
                next = unread.nextValue(to);
            }
            cells.read.or(unread);
        });
    }

    private void report(@Nullable Object value) {
        if (value instanceof BlobValue.Managed managed) {
            found.accept(managed);
        }
    }
}
