package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.longs.LongArrays;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.LongColumn;

/** An accumulator that counts, for each group, the values that are not null. */
abstract class Counting implements Accumulator {
    long[] counts = LongArrays.EMPTY_ARRAY;

    @Override
    public void reserve(int groups) {
        counts = LongArrays.grow(counts, groups);
    }

    @Override
    public void finish(int group, Column out) {
        ((LongColumn) out).addLong(Counts.exact(counts[group]));
    }

    @Override
    public long bytes() {
        return (long) Long.BYTES * counts.length;
    }

    final void count(Batch batch, View values, int[] groups) {
        int size = batch.size();
        if (batch.weights() != null || values.column().mayHaveNulls()) {
            for (int i = 0; i < size; i++) {
                counts[groups[i]] = Counts.add(counts[groups[i]], values.isNull(i) ? 0 : batch.weight(i));
            }
        } else if (counts.length == 1) {
            counts[0] += size;
        } else {
            for (int i = 0; i < size; i++) {
                counts[groups[i]]++;
            }
        }
    }

    static final class All extends Counting {
        @Override
        public void add(Batch batch, View values, int[] groups) {
            count(batch, values, groups);
        }
    }

    static final class Distinct extends Counting {
        private final ValueNumbering distinct = new ValueNumbering();
        /** The pairs of group and value that have been counted. */
        private final LongNumbering pairs = new LongNumbering();

        private final Selection numbers = new Selection();

        @Override
        public void add(Batch batch, View values, int[] groups) {
            int[] numbered = numbers.reserve(batch.size());
            int known = pairs.size();
            distinct.number(values, batch.size(), true, numbered);
            Grouping.pair(pairs, groups, numbered, batch.size(), true, numbered);
            for (int i = 0; i < batch.size(); i++) {
                if (numbered[i] == known) {
                    known++;
                    counts[groups[i]] += values.isNull(i) ? 0 : 1;
                }
            }
        }

        @Override
        public long bytes() {
            return super.bytes() + distinct.bytes() + pairs.bytes();
        }
    }
}
