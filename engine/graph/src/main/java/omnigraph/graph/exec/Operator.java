package omnigraph.graph.exec;

import org.jspecify.annotations.Nullable;

/** One stage of a running plan. */
abstract class Operator {
    final Execution execution;
    private long held;

    Operator(Execution execution) {
        this.execution = execution;
    }

    /** The next rows, or null from the end on. */
    abstract @Nullable Batch next();

    /** Starts again, for a subquery's next outer row. */
    abstract void rewind();

    /** Declares all the memory that the operator now has. */
    final void hold(long bytes) {
        execution.allocate(bytes - held);
        held = bytes;
    }
}
