package omnigraph.graph;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.write.Submission;

/** Threads for submitted writes that stage at length, which would hold up all others in the commit queue's line. */
final class LongWrites implements AutoCloseable {
    /** Each may hold a load's buffers. */
    private static final int THREADS = 2;

    private static final int IDLE_SECONDS = 10;

    private final ThreadPoolExecutor pool;

    LongWrites(int capacity, ThreadFactory threads) {
        pool = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(capacity), threads);
        pool.allowCoreThreadTimeOut(true);
    }

    <R> Submission<R> submit(Supplier<R> write) {
        Task<R> task = new Task<>(write);
        try {
            pool.execute(task);
            return task;
        } catch (RejectedExecutionException _) {
            return Submission.refused(
                    pool.isShutdown()
                            ? new GraphException(ErrorCode.UNAVAILABLE, "the graph is closed")
                            : new GraphException(
                                    ErrorCode.OVERLOADED,
                                    "write_queue_capacity writes are waiting for their sources; retry shortly"));
        }
    }

    /** Finishes those that were submitted. */
    @Override
    public void close() {
        pool.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(pool);
    }

    private final class Task<R> implements Submission<R>, Runnable {
        private final Supplier<R> write;
        private final CompletableFuture<R> outcome = new CompletableFuture<>();

        Task(Supplier<R> write) {
            this.write = write;
        }

        @Override
        public void run() {
            try {
                outcome.complete(write.get());
            } catch (RuntimeException | Error failure) {
                outcome.completeExceptionally(failure);
            }
        }

        @Override
        public CompletableFuture<R> outcome() {
            return outcome.copy();
        }

        @Override
        public boolean cancel() {
            return pool.remove(this) && outcome.completeExceptionally(Submission.cancellation());
        }
    }
}
