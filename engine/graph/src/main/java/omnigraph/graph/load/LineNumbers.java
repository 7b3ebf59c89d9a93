package omnigraph.graph.load;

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

    void add(int line) {
        if (!lines.checkedAdd(line)) {
            sharing.add(size);
        }
        size++;
    }

    int of(int record) {
        return lines.select(record - sharing.rank(record));
    }
}
