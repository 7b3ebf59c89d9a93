package omnigraph.graph.write;

import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** Something that may add events to the log. It is attempted again if another process gets in first. */
public interface Write<R> {

    /** Has no effect but garbage. Throws to refuse. */
    Attempt<R> attempt(GraphState state);

    /** Deletes what the write staged. The queue calls it once it knows that none of that was published. */
    default void discard() {}

    /** Whether an attempt on {@code later} would surely end as the one on {@code earlier} did. */
    default boolean isUnaffected(GraphState earlier, GraphState later) {
        return earlier.writes() == later.writes();
    }

    /** Whether an earlier sending of the same write may be on its way into the log. */
    default boolean hasKey() {
        return false;
    }

    /** {@code result} holds once {@code proposal} is published. Without a proposal, the write changes nothing. */
    record Attempt<R>(@Nullable Proposal proposal, R result) {}

    /** A refusal that was found ahead of its turn. It waits for that turn, where a receipt may still overrule it. */
    static <R> Write<R> refusing(RuntimeException refusal) {
        return _ -> {
            throw refusal;
        };
    }

    default Write<R> onDiscard(Runnable cleanup) {
        return new Write<>() {
            @Override
            public Attempt<R> attempt(GraphState state) {
                return Write.this.attempt(state);
            }

            @Override
            public void discard() {
                cleanup.run();
            }
        };
    }
}
