package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.IntConsumer;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyBuffer;
import omnigraph.graph.index.KeyMerge;
import omnigraph.graph.index.KeySorter;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some live rows of a table in the order of their ids, from any id on. Where they are a fair part of a file, its key
 * tree has that order already, so only the ids of the others are held and sorted. Immutable.
 */
public final class RowsById {
    /** A file's tree is swept if more than this many of its rows are wanted, and more than one in this many. */
    private static final int FEW = 256;

    private final Table table;
    private final RoaringBitmap rows;
    private final IntArrayList sweptFiles = new IntArrayList(0);
    private final int[] listedRows;
    private final TextColumn listedIds;

    /** Places in the two above. */
    private final int[] order;

    public RowsById(Table table, RoaringBitmap rows) {
        this.table = table;
        this.rows = rows;
        RoaringBitmap listed = rows.clone();
        for (int file = 0; file < table.files.length; file++) {
            long from = table.starts[file];
            long to = table.starts[file + 1];
            if (rows.rangeCardinality(from, to) > Math.max(FEW, (to - from) / FEW)) {
                sweptFiles.add(file);
                listed.remove(from, to);
            }
        }
        listedRows = listed.toArray();
        listedIds = (TextColumn) Column.of(Property.ID.type(), listedRows.length);
        for (Object id : new ScatteredRows(table, listedRows).read(Property.ID)) {
            listedIds.add(id);
        }
        order = KeySorter.sort(listedIds);
    }

    public Table table() {
        return table;
    }

    public int size() {
        return rows.getCardinality();
    }

    /** About how much heap it holds, apart from the table. */
    public long bytes() {
        return rows.getLongSizeInBytes() + listedIds.bytes() + 2L * Integer.BYTES * order.length;
    }

    public record Entry(Key id, int row) {}

    /** Starts at the first row whose id is not below this one. */
    public Cursor from(Key start) {
        return new Cursor(start);
    }

    /** For one thread. */
    public final class Cursor {
        private final KeyMerge trees = new KeyMerge();
        private final KeyBuffer key = new KeyBuffer();
        private final IntConsumer pick = this::pick;
        private int picked;
        private int place;
        private @Nullable Entry listed;
        private @Nullable Entry swept;

        private Cursor(Key start) {
            for (int above = order.length; place < above; ) {
                int middle = (place + above) >>> 1;
                if (Key.of(listedIds, order[middle]).compareTo(start) < 0) {
                    place = middle + 1;
                } else {
                    above = middle;
                }
            }
            sweptFiles.forEach((int file) ->
                    trees.add(table.keys(file, Table.BY_ID).sweep(), table.starts[file], KeyBuffer.of(start)));
            listed = nextListed();
            swept = nextSwept();
        }

        /** Null at the end. */
        public @Nullable Entry next() {
            Entry least;
            if (swept == null || (listed != null && listed.id.compareTo(swept.id) < 0)) {
                least = listed;
                listed = nextListed();
            } else {
                least = swept;
                swept = nextSwept();
            }
            return least;
        }

        private @Nullable Entry nextListed() {
            if (place == order.length) {
                return null;
            }
            int at = order[place++];
            return new Entry(Key.of(listedIds, at), listedRows[at]);
        }

        private @Nullable Entry nextSwept() {
            for (picked = Table.NO_ROW; trees.peek(key); ) {
                trees.take(key, pick);
                if (picked != Table.NO_ROW) {
                    return new Entry(key.toKey(), picked);
                }
            }
            return null;
        }

        private void pick(int row) {
            if (rows.contains(row)) {
                picked = row;
            }
        }
    }
}
