package omnigraph.storage.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Overlaps a few requests to a store. All have ended when a call returns, even if one failed. */
public final class Concurrently {
    private static final Executor THREAD_EACH = Thread::startVirtualThread;

    private Concurrently() {}

    public static <T, R> List<R> map(List<T> items, Function<T, R> request) {
        if (items.size() < 2) {
            return items.stream().map(request).toList();
        }
        List<CompletableFuture<R>> results = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> request.apply(item), THREAD_EACH))
                .toList();
        await(CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
        return results.stream().map(CompletableFuture::resultNow).toList();
    }

    public static <T> void forEach(List<T> items, Consumer<T> request) {
        var _ = map(items, item -> {
            request.accept(item);
            return item;
        });
    }

    public static void run(Runnable... requests) {
        forEach(List.of(requests), Runnable::run);
    }

    /** Waits even if interrupted, and throws what the work threw. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case RuntimeException failure -> throw failure;
                case Error error -> throw error;
                case null, default -> throw e;
            }
        }
    }
}
