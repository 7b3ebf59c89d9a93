package omnigraph.graph.index;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Moves forward through the keys of several files at once, as if they were one. */
public final class KeyMerge {
    private record Run(KeyCursor cursor, int firstRow) {}

    private final ObjectHeapPriorityQueue<Run> runs = new ObjectHeapPriorityQueue<>(KeyMerge::compare);

    /** Adds a file's keys, from {@code start} on. Its rows are numbered from {@code firstRow}. */
    public void add(KeyCursor cursor, int firstRow, Key start) {
        if (cursor.seek(start)) {
            runs.enqueue(new Run(cursor, firstRow));
        }
    }

    /** The least key that has not been passed. */
    public @Nullable Key peek() {
        return runs.isEmpty() ? null : runs.first().cursor.key();
    }

    /** Passes all keys up to this one. Its rows that are {@code wanted} go to {@code out} in order, until it has enough. */
    public void take(Key key, IntPredicate wanted, int enough, IntArrayList out) {
        while (!runs.isEmpty()) {
            Run run = runs.first();
            int order = run.cursor.compareTo(key);
            if (order > 0) {
                return;
            }
            if (order < 0 ? run.cursor.seek(key) : takeRows(run, wanted, enough, out)) {
                runs.changed();
            } else {
                runs.dequeue();
            }
        }
    }

    /** Returns whether the run has another key. */
    private static boolean takeRows(Run run, IntPredicate wanted, int enough, IntArrayList out) {
        do {
            int row = run.firstRow + run.cursor.row();
            if (out.size() < enough && wanted.test(row)) {
                out.add(row);
            }
            if (!run.cursor.next()) {
                return false;
            }
        } while (run.cursor.repeats());
        return true;
    }

    private static int compare(Run first, Run second) {
        int order = first.cursor.compareKeys(second.cursor);
        return order == 0 ? Integer.compare(first.firstRow, second.firstRow) : order;
    }
}
