package omnigraph.graph.export;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.index.Key;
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

    /** A slice as it was read and as it was sorted, and the same of the next. */
    private static final int COPIES_OF_A_SLICE = 4;

    private final EntityType type;
    private final Iterator<SortedSlice> unplaced;
    private final Path scratch;
    private final Text text;

    /** Where each spilled run starts, and where the last one ends. */
    private final LongArrayList bounds = LongArrayList.of(0);

    private final List<Slice> inOrder = new ArrayList<>();
    private @Nullable Key lastInOrder;
    private @Nullable Spill spill;
    private @Nullable ObjectHeapPriorityQueue<Run> runs;

    SortedTable(EntityType type, List<Slice> slices, Path scratch, Text text) {
        this.type = type;
        this.unplaced = new ReadAhead<>(slices, slice -> new SortedSlice(slice, type.columns()));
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
        if (unplaced.hasNext()) {
            place(unplaced.next());
        }
        return unplaced.hasNext();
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

    private void place(SortedSlice sorted) throws IOException {
        if (sorted.rows() == 0) {
            return;
        }
        if (sorted.wasInOrder && (lastInOrder == null || lastInOrder.compareTo(sorted.id(0)) < 0)) {
            inOrder.add(sorted.slice);
            lastInOrder = sorted.id(sorted.rows() - 1);
        } else {
            spill(sorted.columns());
        }
    }

    private void spill(Column[] columns) throws IOException {
        if (spill == null) {
            spill = new Spill(scratch);
        }
        Text record = new Text();
        RecordWriter writer = new RecordWriter(type, record);
        for (int row = 0; row < columns[0].size(); row++) {
            record.reset();
            writer.write(columns, row);
            SpilledRun.append(spill, (TextColumn) columns[0], row, record);
        }
        bounds.add(spill.size());
    }

    private ObjectHeapPriorityQueue<Run> startRuns() throws IOException {
        List<Run> all = new ArrayList<>();
        if (!inOrder.isEmpty()) {
            all.add(new StoredRun(type, inOrder, text));
        }
        int spilled = bounds.size() - 1;
        for (int i = 0; spill != null && i < spilled; i++) {
            all.add(new SpilledRun(spill, bounds.getLong(i), bounds.getLong(i + 1), windowBytes(spilled), text));
        }
        ObjectHeapPriorityQueue<Run> started = new ObjectHeapPriorityQueue<>();
        for (Run run : all) {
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
