package omnigraph.graph.write;

import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Concurrently;

/** A write that the graph has been handed. It runs to its end whether or not anyone waits for it. */
public interface Submission<R> {

    /** Waits until the outcome is durable, however often the thread is interrupted. Throws the write's failure. */
    default R await() {
        return Concurrently.await(outcome());
    }

    /** May complete on the thread that commits, so attach nothing that blocks. Cancelling it does not touch the write. */
    CompletableFuture<R> outcome();

    /** Withdraws the write, which then fails with {@code CANCELLED}. False, and no effect, once its turn has come. */
    boolean cancel();

    static GraphException cancellation() {
        return new GraphException(ErrorCode.CANCELLED, "the write was cancelled before it started");
    }

    static <R> Submission<R> refused(GraphException refusal) {
        return Pending.refused(refusal);
    }
}
