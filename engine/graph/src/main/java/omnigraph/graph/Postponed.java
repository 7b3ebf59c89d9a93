package omnigraph.graph;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import omnigraph.graph.write.Submission;
import org.jspecify.annotations.Nullable;

/** A write that is submitted when some other work has ended, and until then holds no thread and no place in the queue. */
final class Postponed<R> implements Submission<R> {
    private final CompletableFuture<?> work;
    private final CompletableFuture<R> outcome;
    private volatile @Nullable Submission<R> submitted;

    /** {@code submit} is given the failure of the work, if it had one, and may not block. */
    Postponed(CompletableFuture<?> work, Function<@Nullable Throwable, Submission<R>> submit) {
        this.work = work;
        outcome = work.handle((_, failure) -> {
                    if (failure instanceof CancellationException) {
                        throw Submission.cancellation();
                    }
                    Submission<R> write = submit.apply(failure);
                    submitted = write;
                    return write;
                })
                .thenCompose(Submission::outcome);
    }

    @Override
    public CompletableFuture<R> outcome() {
        return outcome.copy();
    }

    @Override
    public boolean cancel() {
        Submission<R> write = submitted;
        return write == null ? work.cancel(true) : write.cancel();
    }
}
