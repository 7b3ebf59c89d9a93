package omnigraph.graph.index;

import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.util.function.IntConsumer;

/** Moves forward through the keys of several files at once, as if they were one. */
public final class KeyMerge {
    private record Run(KeyCursor cursor, KeyBuffer key, int firstRow) {}

    private final ObjectHeapPriorityQueue<Run> runs = new ObjectHeapPriorityQueue<>(KeyMerge::compare);

    /** Adds a file's keys, from {@code start} on. Its rows are numbered from {@code firstRow}. */
    public void add(KeyCursor cursor, int firstRow, KeyBuffer start) {
        if (cursor.seek(start)) {
            runs.enqueue(new Run(cursor, cursor.key(), firstRow));
        }
    }

    /** Copies the least key that has not been passed. False if there is none. */
    public boolean peek(KeyBuffer least) {
        if (!runs.isEmpty()) {
            least.set(runs.first().key);
        }
        return !runs.isEmpty();
    }

    /** Passes every key up to this one, and visits this one's rows in order. */
    public void take(KeyBuffer key, IntConsumer rows) {
        while (!runs.isEmpty()) {
            Run run = runs.first();
            int order = run.key.compare(key);
            if (order > 0) {
                return;
            }
            if (order < 0 ? run.cursor.seek(key) : takeRows(run, rows)) {
                runs.changed();
            } else {
                runs.dequeue();
            }
        }
    }

    /** Returns whether the run has another key. */
    private static boolean takeRows(Run run, IntConsumer rows) {
        do {
            rows.accept(run.firstRow + run.cursor.row());
            if (!run.cursor.next()) {
                return false;
            }
        } while (run.cursor.repeats());
        return true;
    }

    private static int compare(Run first, Run second) {
        int order = first.key.compare(second.key);
        return order == 0 ? first.firstRow - second.firstRow : order;
    }
}
