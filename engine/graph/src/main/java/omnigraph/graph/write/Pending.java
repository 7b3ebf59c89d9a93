package omnigraph.graph.write;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** A queued write, and the outcome of its latest attempt, which its caller does not see until {@link #answer}. */
final class Pending<R> {
    private final Write<R> write;
    private final CompletableFuture<R> future = new CompletableFuture<>();
    private Write.@Nullable Attempt<R> attempt;
    private @Nullable Throwable failure;

    Pending(Write<R> write) {
        this.write = write;
    }

    CompletableFuture<R> future() {
        return future;
    }

    /** The state after this write. One that fails leaves it as it was, for the writes behind it. */
    GraphState attempt(GraphState state) {
        try {
            attempt = write.attempt(state);
            failure = null;
            Proposal proposal = proposal();
            return proposal == null ? state : state.apply(proposal.event(), proposal.tables());
        } catch (RuntimeException | Error refusal) {
            fail(refusal);
            return state;
        }
    }

    @Nullable
    Proposal proposal() {
        return attempt == null ? null : attempt.proposal();
    }

    void fail(Throwable cause) {
        attempt = null;
        failure = cause;
    }

    void answer() {
        if (attempt == null) {
            future.completeExceptionally(Objects.requireNonNull(failure));
        } else {
            future.complete(attempt.result());
        }
    }
}
