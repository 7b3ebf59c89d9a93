package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.objects.ObjectArrays;
import java.util.Arrays;
import omnigraph.graph.index.ValueOrder;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.TextColumn;

/** The accumulators of {@code min} and {@code max}. */
final class Extremes {
    private Extremes() {}

    static Accumulator of(ValueOrder order, boolean greatest) {
        return order == ValueOrder.TEXT ? new OfTexts(greatest) : new OfNumbers(order, greatest);
    }

    /** Maps each number to a rank, a long that is greater for a better number and that starts as the worst. */
    private static final class OfNumbers extends Counting {
        private final boolean floats;
        private final long flips;
        private long[] ranks = LongArrays.EMPTY_ARRAY;

        OfNumbers(ValueOrder order, boolean greatest) {
            floats = order == ValueOrder.FLOAT;
            flips = (order == ValueOrder.UNSIGNED ? Long.MIN_VALUE : 0) ^ (greatest ? 0 : -1);
        }

        /** Makes the bits of doubles sort as the doubles do, with -0.0 first. It is its own inverse. */
        private static long sortable(long bits) {
            return bits ^ ((bits >> (Long.SIZE - 1)) & Long.MAX_VALUE);
        }

        @Override
        public void reserve(int groups) {
            super.reserve(groups);
            int before = ranks.length;
            ranks = LongArrays.grow(ranks, groups);
            Arrays.fill(ranks, before, ranks.length, Long.MIN_VALUE);
        }

        @Override
        public void add(Batch batch, View values, int[] groups) {
            count(batch, values, groups);
            for (int i = 0; i < batch.size(); i++) {
                int at = values.at(i);
                long bits = floats ? sortable(Double.doubleToRawLongBits(values.doubles()[at])) : values.longs()[at];
                if ((bits ^ flips) > ranks[groups[i]] && !values.isNull(i)) {
                    ranks[groups[i]] = bits ^ flips;
                }
            }
        }

        @Override
        public void finish(int group, Column out) {
            long bits = ranks[group] ^ flips;
            if (counts[group] == 0) {
                out.add(null);
            } else if (floats) {
                ((DoubleColumn) out).addDouble(Double.longBitsToDouble(sortable(bits)));
            } else {
                ((LongColumn) out).addLong(bits);
            }
        }

        @Override
        public long bytes() {
            return 2 * super.bytes();
        }
    }

    private static final class OfTexts implements Accumulator {
        private static final int BYTES_PER_GROUP = 24;

        private final int direction;
        private byte[][] best = {};
        private long textBytes;

        OfTexts(boolean greatest) {
            direction = greatest ? 1 : -1;
        }

        @Override
        public void reserve(int groups) {
            best = ObjectArrays.grow(best, groups);
        }

        @Override
        public void add(Batch batch, View values, int[] groups) {
            TextColumn text = values.text();
            for (int i = 0; i < batch.size(); i++) {
                int start = text.start(values.at(i));
                int end = text.end(values.at(i));
                byte[] known = best[groups[i]];
                if (!values.isNull(i)
                        && (known == null
                                || direction * Arrays.compareUnsigned(text.utf8(), start, end, known, 0, known.length)
                                        > 0)) {
                    best[groups[i]] = Arrays.copyOfRange(text.utf8(), start, end);
                    textBytes += end - start - (known == null ? 0 : known.length);
                }
            }
        }

        @Override
        public void finish(int group, Column out) {
            if (best[group] == null) {
                out.add(null);
            } else {
                ((TextColumn) out).addUtf8(best[group], 0, best[group].length);
            }
        }

        @Override
        public long bytes() {
            return textBytes + (long) BYTES_PER_GROUP * best.length;
        }
    }
}
