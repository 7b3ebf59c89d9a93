package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigInteger;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;

/** The accumulators that add. */
final class Sums {
    private Sums() {}

    /** Adds in 128 bits, which no count of longs that a long can hold overflows, and rounds once. */
    static final class OfIntegers extends Counting {
        private final boolean unsigned;
        private long[] lows = LongArrays.EMPTY_ARRAY;
        private long[] highs = LongArrays.EMPTY_ARRAY;

        OfIntegers(boolean unsigned) {
            this.unsigned = unsigned;
        }

        @Override
        public void reserve(int groups) {
            super.reserve(groups);
            lows = LongArrays.grow(lows, groups);
            highs = LongArrays.grow(highs, groups);
        }

        @Override
        public void add(Batch batch, View values, int[] groups) {
            count(batch, values, groups);
            long[] longs = values.longs();
            if (lows.length == 1
                    && !unsigned
                    && batch.weights() == null
                    && !values.column().mayHaveNulls()) {
                // The halves of a batch of values cannot overflow, so they are added without carries.
                long uppers = 0;
                long lowers = 0;
                for (int i = 0, size = batch.size(); i < size; i++) {
                    long value = longs[values.at(i)];
                    uppers += value >> Integer.SIZE;
                    lowers += value & 0xFFFF_FFFFL;
                }
                add(0, uppers, 1L << Integer.SIZE);
                add(0, lowers, 1);
                return;
            }
            for (int i = 0; i < batch.size(); i++) {
                add(groups[i], values.isNull(i) ? 0 : longs[values.at(i)], batch.weight(i));
            }
        }

        private void add(int group, long value, long weight) {
            long high = unsigned ? Math.unsignedMultiplyHigh(value, weight) : Math.multiplyHigh(value, weight);
            long before = lows[group];
            long product = value * weight;
            long low = before + product;
            long carry = ((before & product) | ((before | product) & ~low)) >>> (Long.SIZE - 1);
            lows[group] = low;
            highs[group] += high + carry;
        }

        @Override
        public void finish(int group, Column out) {
            long low = lows[group];
            long high = highs[group];
            if (Counts.exact(counts[group]) == 0) {
                out.add(null);
            } else if (high == low >> (Long.SIZE - 1)) {
                ((DoubleColumn) out).addDouble((double) low);
            } else {
                BigInteger upper = BigInteger.valueOf(high).shiftLeft(Long.SIZE);
                out.add(upper.add(new BigInteger(Long.toUnsignedString(low))).doubleValue());
            }
        }

        @Override
        public long bytes() {
            return 3 * super.bytes();
        }
    }

    /** Keeps what each rounding lost, so that the order of the rows, which is the planner's choice, hardly shows. */
    static final class OfFloats extends Counting {
        private final boolean average;
        private double[] sums = DoubleArrays.EMPTY_ARRAY;
        private double[] errors = DoubleArrays.EMPTY_ARRAY;

        OfFloats(boolean average) {
            this.average = average;
        }

        @Override
        public void reserve(int groups) {
            super.reserve(groups);
            sums = DoubleArrays.grow(sums, groups);
            errors = DoubleArrays.grow(errors, groups);
        }

        @Override
        public void add(Batch batch, View values, int[] groups) {
            count(batch, values, groups);
            double[] doubles = values.doubles();
            long[] weights = batch.weights();
            for (int i = 0; i < batch.size(); i++) {
                double value = values.isNull(i) ? 0 : doubles[values.at(i)];
                double term = weights == null ? value : value * weights[i];
                double error = weights == null ? 0 : Math.fma(value, (double) weights[i], -term);
                int group = groups[i];
                double before = sums[group];
                double sum = before + term;
                double added = sum - before;
                sums[group] = sum;
                errors[group] += error + ((before - (sum - added)) + (term - added));
            }
        }

        /** A sum that overflowed both ways has no value. That keeps NaN out of every comparison. */
        @Override
        public void finish(int group, Column out) {
            double sum = Double.isFinite(errors[group]) ? sums[group] + errors[group] : sums[group];
            if (Counts.exact(counts[group]) == 0 || Double.isNaN(sum)) {
                out.add(null);
            } else {
                ((DoubleColumn) out).addDouble(average ? sum / counts[group] : sum);
            }
        }

        @Override
        public long bytes() {
            return 3 * super.bytes();
        }
    }
}
