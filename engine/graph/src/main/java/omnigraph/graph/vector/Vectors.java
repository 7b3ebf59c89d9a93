package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.upkeep.SearchIndexes;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.VectorColumn;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/** One query's way into a vector property and its indexes. A scan goes file by file, so it needs one column at a time. */
public final class Vectors {
    static final int BATCH_ROWS = 256;

    private final TableReader reader;
    private final Property property;
    private final Meter meter;
    private final VectorColumn gathered;
    private final int[] offsets = new int[BATCH_ROWS];

    public Vectors(TableReader reader, Property property, Meter meter) {
        this.reader = reader;
        this.property = property;
        this.meter = meter;
        this.gathered = (VectorColumn) Column.of(property.type(), 0);
    }

    /** How a search would go now, in words for {@code explain}. */
    public String describe() {
        if (!isIndexed()) {
            return "exact, since it has no @index";
        }
        if (!table().fitsCache(property)) {
            return "exact, since its vectors do not fit the cache";
        }
        long rows = table().fileRows().stream()
                .filter(file -> !index(file).near().steps().isEmpty())
                .mapToLong(FileRows::rows)
                .sum();
        return rows == 0
                ? "exact, since no file has a graph that is quicker than a scan"
                : "approximate unless a scan is cheaper; %d of %d rows are in graphs"
                        .formatted(rows, table().rowLimit());
    }

    Table table() {
        return reader.table();
    }

    Meter meter() {
        return meter;
    }

    int dimension() {
        return gathered.dimension();
    }

    /** Not if the vectors exceed the cache: most of a search is then reading columns, which only a scan does just once. */
    boolean mayWalk() {
        return isIndexed() && VectorIndex.paysFor(table().overlayStart(), dimension()) && table().fitsCache(property);
    }

    /** Spares it the start of work that it would have to give up. */
    void leaveEventLoopFor(double cost) {
        if (cost > Meter.WORK_SLICE) {
            meter.blocking().check();
        }
    }

    VectorIndex index(FileRows file) {
        VectorIndex index = file.indexIfBuilt(VectorIndexKind.KIND, property, meter.blocking());
        return index == null ? VectorIndex.NONE : index;
    }

    VectorColumn column(FileRows file) {
        return (VectorColumn) reader.column(file, property);
    }

    /** The live rows from {@code from} up to {@code to}. */
    void scan(int from, int to, Closest closest) {
        IntArrayList rows = new IntArrayList();
        for (int start = from, end; start < to; start = end) {
            end = Math.min(Math.min(to, start + BATCH_ROWS), table().endOfFile(start));
            rows.clear();
            table().addLive(start, end, rows);
            scan(rows.elements(), rows.size(), closest);
        }
    }

    void scan(RoaringBitmap listed, Closest closest) {
        int[] rows = new int[BATCH_ROWS];
        for (BatchIterator batches = listed.getBatchIterator(); batches.hasNext(); ) {
            scan(rows, batches.nextBatch(rows), closest);
        }
    }

    private void scan(int[] rows, int count, Closest closest) {
        if (count == 0) {
            return;
        }
        TableReader.FileColumn stored = reader.inOneFile(property, rows, count);
        if (stored == null) {
            gathered.clear();
            reader.gather(property, rows, count, gathered);
        }
        for (int i = 0; i < count; i++) {
            offsets[i] = stored == null ? i : rows[i] - stored.firstRow();
        }
        closest.scan(stored == null ? gathered : (VectorColumn) stored.values(), offsets, rows, count);
    }

    private boolean isIndexed() {
        return SearchIndexes.isDeclared(table().type(), property);
    }
}
