package omnigraph.graph.write;

import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** Something that may add an event to the log. It is attempted again if another process gets in first. */
public interface Write<R> {

    /** Has no effect but garbage. Throws to refuse. */
    Attempt<R> attempt(GraphState state);

    /** {@code result} holds once {@code proposal} is published. Without a proposal, the write changes nothing. */
    record Attempt<R>(@Nullable Proposal proposal, R result) {}
}
