package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntList;
import org.roaringbitmap.RoaringBitmap;

/** The line on which each of a sequence of records starts, in at most a few bits apiece. */
final class LineNumbers {
    private final RoaringBitmap lines = new RoaringBitmap();
    /** The records that start on the line of the record before. */
    private final RoaringBitmap sharing = new RoaringBitmap();

    private int size;

    int size() {
        return size;
    }

    void addAll(IntList more, int linesBefore) {
        int from = 0;
        while (from < more.size()) {
            int to = from + 1;
            while (to < more.size() && more.getInt(to) == more.getInt(to - 1) + 1) {
                to++;
            }
            int line = linesBefore + more.getInt(from);
            if (!lines.checkedAdd(line)) {
                sharing.add(size);
            }
            lines.add(line + 1L, (long) line + to - from);
            size = Math.addExact(size, to - from);
            from = to;
        }
    }

    int of(int record) {
        return lines.select(record - sharing.rank(record));
    }
}
