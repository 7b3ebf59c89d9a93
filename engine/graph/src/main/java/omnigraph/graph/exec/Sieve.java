package omnigraph.graph.exec;

import org.jspecify.annotations.Nullable;

/** An operator that keeps some of the rows of each batch. */
abstract class Sieve extends Operator {
    private final Operator input;
    private final Batch out;
    private final Selection kept = new Selection();

    Sieve(Operator input, Layout layout) {
        super(input.execution);
        this.input = input;
        this.out = new Batch(layout);
    }

    /** Writes the positions of the rows to keep, in order, and counts them. */
    abstract int select(Batch batch, int[] positions);

    /** Adds to the kept rows what was learnt of them. */
    void annotate(Batch rows) {}

    @Override
    final @Nullable Batch next() {
        for (Batch batch = input.next(); batch != null; batch = input.next()) {
            int[] positions = kept.reserve(batch.size());
            int count = select(batch, positions);
            if (count > 0) {
                annotate(out.take(batch, positions, count));
                return out;
            }
        }
        return null;
    }

    @Override
    final void rewind() {
        input.rewind();
    }
}
