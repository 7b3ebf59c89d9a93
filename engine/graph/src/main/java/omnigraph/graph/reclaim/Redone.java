package omnigraph.graph.reclaim;

import java.util.function.Supplier;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Write;

/** A write that was prepared ahead of its turn, and gives way to one that runs in its turn if a cleanup comes between. */
public final class Redone<R> implements Write<R> {
    private final long epoch;
    private final Supplier<Write<R>> inTurn;
    private Write<R> write;
    private boolean replaced;

    public Redone(long epoch, Write<R> prepared, Supplier<Write<R>> inTurn) {
        this.epoch = epoch;
        this.write = prepared;
        this.inTurn = inTurn;
    }

    @Override
    public Attempt<R> attempt(GraphState state) {
        if (!replaced && state.epochs().current() != epoch) {
            Write<R> prepared = write;
            write = inTurn.get();
            replaced = true;
            prepared.discard();
        }
        return write.attempt(state);
    }

    @Override
    public void discard() {
        write.discard();
    }
}
