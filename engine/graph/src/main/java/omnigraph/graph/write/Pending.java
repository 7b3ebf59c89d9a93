package omnigraph.graph.write;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A queued write, and the outcome of its latest attempt, which its caller does not see until {@link #answer}. */
final class Pending<R> implements Submission<R> {
    private final long arrivedNanos = System.nanoTime();
    private final CompletableFuture<Write<R>> write = new CompletableFuture<>();
    private final CompletableFuture<R> outcome = new CompletableFuture<>();
    /** Set once, by whichever comes first: the write's turn, or its withdrawal. */
    private final AtomicBoolean claimed = new AtomicBoolean();

    private final Consumer<Pending<?>> onClaim;
    private Write.@Nullable Attempt<R> attempt;
    private @Nullable Throwable failure;

    Pending(Consumer<Pending<?>> onClaim) {
        this.onClaim = onClaim;
    }

    static <R> Pending<R> refused(GraphException refusal) {
        Pending<R> pending = new Pending<>(_ -> {});
        pending.withdraw(refusal);
        return pending;
    }

    @Override
    public R await() {
        try {
            return outcome.join();
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
        }
    }

    @Override
    public CompletableFuture<R> outcome() {
        return outcome.copy();
    }

    @Override
    public boolean cancel() {
        return withdraw(Submission.cancellation());
    }

    void ready(Write<R> made) {
        write.complete(made);
    }

    void prepare(Supplier<Write<R>> preparation) {
        try {
            if (!claimed.get()) {
                ready(preparation.get());
            }
        } catch (RuntimeException | Error refusal) {
            ready(_ -> {
                throw refusal;
            });
        }
    }

    boolean isPrepared() {
        return write.isDone();
    }

    boolean isClaimed() {
        return claimed.get();
    }

    boolean hasWaited(Duration time) {
        return System.nanoTime() - arrivedNanos > time.toNanos();
    }

    /** False if the write has started or been withdrawn. */
    boolean claim() {
        boolean first = claimed.compareAndSet(false, true);
        if (first) {
            onClaim.accept(this);
        }
        return first;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Discarding reports its own failures.
    boolean withdraw(GraphException why) {
        if (!claim()) {
            return false;
        }
        write.thenAccept(Pending::discard);
        outcome.completeExceptionally(why);
        return true;
    }

    /** The state after this write. One that fails leaves it as it was, for the writes behind it. */
    GraphState attempt(GraphState state) {
        try {
            attempt = write.join().attempt(state);
            failure = null;
            GraphState after = state;
            Proposal proposal = proposal();
            if (proposal != null) {
                for (Event event : proposal.events()) {
                    after.checkRevivesNothing(event);
                    after = after.apply(event, proposal.tables());
                }
            }
            return after;
        } catch (RuntimeException | Error refusal) {
            fail(asRefusal(refusal));
            return state;
        }
    }

    @Nullable
    Proposal proposal() {
        return attempt == null ? null : attempt.proposal();
    }

    boolean isUnaffected(GraphState earlier, GraphState later) {
        return write.join().isUnaffected(earlier, later);
    }

    boolean changesGraph() {
        Proposal proposal = proposal();
        return proposal != null && proposal.changesGraph();
    }

    boolean isRefusedWithAKey() {
        return failure instanceof GraphException refusal && write.join().hasKey() && Guard.mayBeOverruled(refusal);
    }

    void fail(Throwable cause) {
        attempt = null;
        failure = cause;
    }

    void answer() {
        if (failure == null ? !changesGraph() : CommitQueue.changedNothing(failure)) {
            discard(write.join());
        }
        if (attempt == null) {
            outcome.completeExceptionally(Objects.requireNonNull(failure));
        } else {
            outcome.complete(attempt.result());
        }
    }

    /** Whatever an attempt throws, the write is left out of the entry, and its caller should hear that. */
    private static GraphException asRefusal(Throwable thrown) {
        return thrown instanceof GraphException known
                ? known
                : new GraphException(ErrorCode.INTERNAL, "the write failed, and changed nothing: " + thrown, thrown);
    }

    private static void discard(Write<?> unpublished) {
        try {
            unpublished.discard();
        } catch (RuntimeException | Error failed) {
            LoggerFactory.getLogger(CommitQueue.class).warn("The files of an unpublished write stay on disk", failed);
        }
    }
}
