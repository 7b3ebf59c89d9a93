package omnigraph.storage.cache;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Threads that wait for the store. Each has one buffer, which is all the memory that fetching takes. */
final class Fetchers {
    static final int BUFFER_BYTES = 2 << 20;

    private static final long HEAP_BYTES_PER_THREAD = 32 << 20;
    private static final int FEWEST_THREADS = 4;
    private static final long IDLE_SECONDS = 30;
    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocate(BUFFER_BYTES));

    private final ThreadPoolExecutor threads;

    Fetchers(String job, int mostThreads) {
        int count = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_THREAD, FEWEST_THREADS, mostThreads);
        threads = new ThreadPoolExecutor(
                count,
                count,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                // A reader waits for each task in it, or it had no backlog when the task came.
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("omnigraph-" + job + "-", 1).daemon().factory());
        threads.allowCoreThreadTimeOut(true);
    }

    CompletableFuture<?> submit(Consumer<ByteBuffer> fetch) {
        return CompletableFuture.runAsync(() -> fetch.accept(BUFFER.get().clear()), threads);
    }

    /** Whether a new task would wait long. */
    boolean hasBacklog() {
        return threads.getQueue().size() >= threads.getCorePoolSize() / 2;
    }

    /** Waits for the tasks that it has been given. */
    void close() {
        threads.close();
    }
}
