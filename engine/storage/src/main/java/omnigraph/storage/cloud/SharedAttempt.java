package omnigraph.storage.cloud;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Callers that overlap share one run and its outcome. Behind a lock, each would wait out a timeout of its own. */
final class SharedAttempt<T> {
    private final AtomicReference<@Nullable CompletableFuture<T>> running = new AtomicReference<>();

    T run(Supplier<T> work) {
        CompletableFuture<T> mine = new CompletableFuture<>();
        CompletableFuture<T> earlier = running.compareAndExchange(null, mine);
        if (earlier != null) {
            return await(earlier);
        }
        try {
            return await(mine.completeAsync(work, Runnable::run));
        } finally {
            running.set(null);
        }
    }

    /** Throws what the work threw. */
    static <T> T await(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
