package omnigraph.graph.reclaim;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Write;

/**
 * While it is open, cleanups in every process delete nothing that the graph had when it was taken, or has been given
 * since. It lapses if this process stalls for longer than they wait.
 */
public final class Lease implements AutoCloseable {
    /** For work that needs no file. */
    public static final Lease NONE = new Lease(Long.MAX_VALUE, () -> {});

    private final long epoch;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    Lease(long epoch, Runnable release) {
        this.epoch = epoch;
        this.release = release;
    }

    /** The write, which was staged under this lease, unless a cleanup has gone ahead regardless. */
    public <R> Write<R> guard(Write<R> write) {
        return guard(epoch, write);
    }

    /** The same for a write that was staged in this epoch, and so quickly that it relies on the grace period. */
    public static <R> Write<R> guard(long epoch, Write<R> write) {
        return new Write<>() {
            @Override
            public Attempt<R> attempt(GraphState state) {
                if (!state.epochs().isOpen(epoch)) {
                    throw lapsed();
                }
                return write.attempt(state);
            }

            @Override
            public void discard() {
                write.discard();
            }

            @Override
            public boolean isUnaffected(GraphState earlier, GraphState later) {
                return write.isUnaffected(earlier, later);
            }
        };
    }

    /** A file that is missing is no sign of damage if a cleanup has given up on the write that began in this state. */
    public static GraphException explain(GraphException failure, GraphState start, Supplier<GraphState> latest) {
        boolean isSwept = failure.code() == ErrorCode.CORRUPT
                && !latest.get().epochs().isOpen(start.epochs().current());
        return isSwept ? lapsed() : failure;
    }

    private static GraphException lapsed() {
        return new GraphException(
                ErrorCode.UNAVAILABLE,
                "the write outlasted the grace period of a cleanup, which may have deleted files that it needs; nothing was written");
    }

    /** Never blocks. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            release.run();
        }
    }
}
