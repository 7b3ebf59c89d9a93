package omnigraph.storage.cloud;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import omnigraph.storage.store.Concurrently;
import org.jspecify.annotations.Nullable;

/** Callers that overlap share one run and its outcome. Behind a lock, each would wait out a timeout of its own. */
final class SharedAttempt<T> {
    private final AtomicReference<@Nullable CompletableFuture<T>> running = new AtomicReference<>();

    T run(Supplier<T> work) {
        CompletableFuture<T> mine = new CompletableFuture<>();
        CompletableFuture<T> earlier = running.compareAndExchange(null, mine);
        if (earlier != null) {
            return Concurrently.await(earlier);
        }
        try {
            return Concurrently.await(mine.completeAsync(work, Runnable::run));
        } finally {
            running.set(null);
        }
    }
}
