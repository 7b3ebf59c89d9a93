package omnigraph.graph.exec;

/** Keeps the rows for which a condition is true. */
final class Filter extends Sieve {
    private final Condition condition;

    Filter(Operator input, Layout layout, Condition condition) {
        super(input, layout);
        this.condition = condition;
    }

    @Override
    int select(Batch batch, int[] positions) {
        byte[] truths = condition.test(batch);
        int count = 0;
        for (int i = 0, size = batch.size(); i < size; i++) {
            // Only TRUE has the second bit. A branch here would be unpredictable.
            positions[count] = i;
            count += truths[i] >> 1;
        }
        return count;
    }
}
