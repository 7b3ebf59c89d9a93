package omnigraph.graph.exec;

import org.jspecify.annotations.Nullable;

/** Stops pulling once it has enough rows. */
final class Limit extends Operator {
    private final Operator input;
    private final long limit;
    private long given;

    Limit(Operator input, long limit) {
        super(input.execution);
        this.input = input;
        this.limit = limit;
    }

    @Override
    @Nullable
    Batch next() {
        Batch batch = given < limit ? input.next() : null;
        if (batch != null) {
            batch.resize((int) Math.min(batch.size(), limit - given));
            given += batch.size();
        }
        return batch;
    }

    @Override
    void rewind() {
        given = 0;
        input.rewind();
    }
}
