package omnigraph.graph;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import omnigraph.graph.write.Submission;

/** A write that is submitted a second time, in another way, if its first failure calls for that. */
final class Resubmission<R> implements Submission<R> {
    private final CompletableFuture<R> outcome;
    private volatile Submission<R> current;

    /** Neither function may block, since they may run on the thread that commits. */
    Resubmission(Submission<R> first, Predicate<Throwable> callsForAnother, Supplier<Submission<R>> second) {
        current = first;
        outcome = first.outcome().exceptionallyCompose(failure -> {
            if (!callsForAnother.test(failure instanceof CompletionException ? failure.getCause() : failure)) {
                return CompletableFuture.failedFuture(failure);
            }
            current = second.get();
            return current.outcome();
        });
    }

    @Override
    public CompletableFuture<R> outcome() {
        return outcome.copy();
    }

    @Override
    public boolean cancel() {
        return current.cancel();
    }
}
