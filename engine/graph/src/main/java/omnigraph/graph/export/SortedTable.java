package omnigraph.graph.export;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.KeySorter;
import omnigraph.graph.table.Slice;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One table's records by id: a merge sort that leaves alone what is in order already. */
final class SortedTable {
    /** The windows of all spilled runs together, unless that would leave each less than the least. */
    private static final int WINDOWS_BYTES = 8 << 20;

    private static final int LEAST_WINDOW_BYTES = 1 << 10;
    private static final int MOST_WINDOW_BYTES = 32 << 10;

    /** Decoding a slice and sorting it take this many times its size. */
    private static final int COPIES_OF_A_SLICE = 2;

    private final EntityType type;
    private final Iterator<Slice> unsorted;
    private final Path scratch;
    private final Text text;

    /** Where each spilled run starts, and where the last one ends. */
    private final LongArrayList bounds = LongArrayList.of(0);

    private @Nullable StoredRun stored;
    private @Nullable Spill spill;
    private @Nullable ObjectHeapPriorityQueue<Run> runs;

    SortedTable(EntityType type, List<Slice> slices, Path scratch, Text text) {
        this.type = type;
        this.unsorted = slices.iterator();
        this.scratch = scratch;
        this.text = text;
    }

    static long memoryBytes(List<Slice> slices) {
        return COPIES_OF_A_SLICE * slices.stream().mapToLong(Slice::bytes).max().orElse(0)
                + Spill.BUFFER_BYTES
                + (long) slices.size() * windowBytes(slices.size());
    }

    /** Sorts one slice, and returns whether there are more. */
    boolean sortSome() throws IOException {
        if (unsorted.hasNext()) {
            sort(unsorted.next());
        }
        return unsorted.hasNext();
    }

    /** Once all is sorted, adds records until the text weighs this much. Returns whether there are more. */
    boolean writeUpTo(int weight) throws IOException {
        if (runs == null) {
            runs = startRuns();
        }
        while (!runs.isEmpty() && text.weight() < weight) {
            Run least = runs.first();
            least.write();
            if (least.advance()) {
                runs.changed();
            } else {
                runs.dequeue();
            }
        }
        return !runs.isEmpty();
    }

    void close() {
        try {
            if (spill != null) {
                spill.close();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Export.class).warn("Could not close a scratch file in {}", scratch, e);
        }
    }

    private void sort(Slice slice) throws IOException {
        TextColumn ids = (TextColumn) slice.read(Property.ID);
        for (int row = 0; row < slice.rows(); row++) {
            if (!slice.isLive(row)) {
                ids.setNull(row);
            }
        }
        int[] order = KeySorter.sort(ids);
        if (stored == null) {
            stored = new StoredRun(type, text);
        }
        if (order.length > 0 && !stored.offer(slice, ids, order)) {
            spill(slice, ids, order);
        }
    }

    private void spill(Slice slice, TextColumn ids, int[] order) throws IOException {
        if (spill == null) {
            spill = new Spill(scratch);
        }
        Column[] columns = type.columns().stream()
                .map(column -> column.id() == Property.ID.id() ? ids : slice.read(column))
                .toArray(Column[]::new);
        Text record = new Text();
        RecordWriter writer = new RecordWriter(type, record);
        for (int row : order) {
            record.reset();
            writer.write(columns, row);
            SpilledRun.append(spill, ids, row, record);
        }
        bounds.add(spill.size());
    }

    private ObjectHeapPriorityQueue<Run> startRuns() throws IOException {
        ObjectHeapPriorityQueue<Run> started = new ObjectHeapPriorityQueue<>(Run::compareTo);
        if (stored != null && stored.advance()) {
            started.enqueue(stored);
        }
        int spilled = bounds.size() - 1;
        for (int i = 0; spill != null && i < spilled; i++) {
            Run run = new SpilledRun(spill, bounds.getLong(i), bounds.getLong(i + 1), windowBytes(spilled), text);
            if (run.advance()) {
                started.enqueue(run);
            }
        }
        return started;
    }

    private static int windowBytes(int runs) {
        return Math.clamp(WINDOWS_BYTES / Math.max(1, runs), LEAST_WINDOW_BYTES, MOST_WINDOW_BYTES);
    }
}
