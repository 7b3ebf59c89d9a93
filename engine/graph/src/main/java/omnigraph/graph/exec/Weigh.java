package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.longs.LongArrays;

/** Multiplies the weight of each row by a count of matches, and drops the rows that have none. */
final class Weigh extends Sieve {
    private final Counter counter;
    private long[] weights = LongArrays.EMPTY_ARRAY;

    interface Counter {
        long count(Batch batch, int row);

        default long bytes() {
            return 0;
        }
    }

    Weigh(Operator input, Layout layout, Counter counter) {
        super(input, layout);
        this.counter = counter;
    }

    @Override
    int select(Batch batch, int[] positions) {
        weights = LongArrays.grow(weights, batch.size(), 0);
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            long matches = counter.count(batch, row);
            if (matches > 0) {
                weights[kept] = Counts.multiply(batch.weight(row), matches);
                positions[kept++] = row;
            }
        }
        hold(counter.bytes());
        return kept;
    }

    @Override
    void annotate(Batch rows) {
        System.arraycopy(weights, 0, rows.reserveWeights(), 0, rows.size());
    }
}
