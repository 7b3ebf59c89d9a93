package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntMaps;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct longs from 0, in the order in which they arrive.
 *
 * <p>Row numbers, dictionary codes and most integers that people group by are small. Those index an array, which grows
 * while it stays in proportion to the count of distinct values. The rest are hashed.
 */
final class LongNumbering {
    static final int ABSENT = -1;

    private static final int FREE_CELLS = 128;
    private static final int CELLS_PER_VALUE = 8;
    private static final int MAX_CELLS = 1 << 24;
    private static final int BYTES_PER_HASHED_VALUE = 28;

    /** Each number plus one. */
    private int[] small = IntArrays.EMPTY_ARRAY;

    private @Nullable Long2IntOpenHashMap large;
    private int nullNumber = ABSENT;
    private int size;

    int size() {
        return size;
    }

    /** The value's number. A new value gets one if {@code add}, and is otherwise {@link #ABSENT}. */
    int number(long value, boolean add) {
        if (value < 0 || value >= small.length) {
            return numberOfLarge(value, add);
        }
        int cell = small[(int) value];
        if (cell == 0 && add) {
            cell = ++size;
            small[(int) value] = cell;
        }
        return cell - 1;
    }

    int numberOfNull(boolean add) {
        if (nullNumber == ABSENT && add) {
            nullNumber = size++;
        }
        return nullNumber;
    }

    long bytes() {
        return (long) Integer.BYTES * small.length + (large == null ? 0 : (long) BYTES_PER_HASHED_VALUE * large.size());
    }

    private int numberOfLarge(long value, boolean add) {
        if (!add) {
            return large == null ? ABSENT : large.get(value);
        }
        if (value >= 0 && value < Math.min(MAX_CELLS, FREE_CELLS + (long) CELLS_PER_VALUE * size)) {
            growSmall(2 * Integer.highestOneBit(Math.max((int) value, 8)));
            return number(value, true);
        }
        if (large == null) {
            large = new Long2IntOpenHashMap();
            large.defaultReturnValue(ABSENT);
        }
        int known = large.putIfAbsent(value, size);
        return known == ABSENT ? size++ : known;
    }

    private void growSmall(int cells) {
        small = Arrays.copyOf(small, cells);
        if (large != null) {
            for (var entries = Long2IntMaps.fastIterator(large); entries.hasNext(); ) {
                var entry = entries.next();
                if (entry.getLongKey() >= 0 && entry.getLongKey() < cells) {
                    small[(int) entry.getLongKey()] = entry.getIntValue() + 1;
                    entries.remove();
                }
            }
        }
    }
}
