package omnigraph.storage.cache;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.concurrent.atomic.AtomicLongArray;

/** Where recent ranges of a store's objects ended. It forgets freely, which costs only some read-ahead. */
final class RangeEnds {
    private static final int SLOTS = 1024;

    private final AtomicLongArray marks = new AtomicLongArray(SLOTS);

    /** Notes a range, and says whether it starts where an earlier one ended. */
    boolean advance(Name object, long from, long to) {
        long start = mark(object, from);
        boolean follows = marks.getOpaque(slot(start)) == start;
        long end = mark(object, to);
        marks.setOpaque(slot(end), end);
        return follows;
    }

    private static long mark(Name object, long position) {
        return HashCommon.mix(object.object().getLeastSignificantBits() + position);
    }

    private static int slot(long mark) {
        return Math.floorMod(mark, SLOTS);
    }
}
