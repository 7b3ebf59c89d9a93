package omnigraph.graph.write;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;

/**
 * Runs writes in the order of their arrival, on one thread. Those that arrive while an entry is being synced share the
 * next, and no timer delays a lone one.
 */
public final class CommitQueue implements AutoCloseable {
    private static final Duration MAX_CONTENTION = Duration.ofSeconds(30);
    private static final Duration MAX_BACKOFF = Duration.ofMillis(2);
    /** Added to the count of waiting writes, which it turns negative. */
    private static final int CLOSED = Integer.MIN_VALUE;

    private final Coordinator coordinator;
    private final int capacity;
    private final Queue<Pending<?>> arrivals = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final Thread committer;
    private volatile Consumer<GraphState> listener = _ -> {};

    public CommitQueue(Coordinator coordinator, int capacity, ThreadFactory threads) {
        this.coordinator = coordinator;
        this.capacity = capacity;
        this.committer = threads.newThread(this::serve);
        committer.start();
    }

    /** The listener is called after each group, on the queue's thread. */
    public void onCommit(Consumer<GraphState> newListener) {
        listener = newListener;
    }

    /** Never blocks. The future completes, on the queue's thread, only once its outcome is durable. */
    public <R> CompletableFuture<R> submit(Write<R> write) {
        return submit(write, capacity);
    }

    /** For upkeep, which queues one write at a time and is needed most when the queue is full. */
    public <R> CompletableFuture<R> submitPastCapacity(Write<R> write) {
        return submit(write, Integer.MAX_VALUE);
    }

    private <R> CompletableFuture<R> submit(Write<R> write, int room) {
        int ahead = unanswered.getAndUpdate(count -> count < 0 || count >= room ? count : count + 1);
        if (ahead < 0 || ahead >= room) {
            return CompletableFuture.failedFuture(refusal(ahead < 0, capacity));
        }
        Pending<R> pending = new Pending<>(write);
        arrivals.add(pending);
        LockSupport.unpark(committer);
        return pending.future();
    }

    /** Why a write was not even queued. */
    public static GraphException refusal(boolean closed, int capacity) {
        return closed
                ? new GraphException(ErrorCode.UNAVAILABLE, "the graph is closed")
                : new GraphException(
                        ErrorCode.OVERLOADED,
                        "write_queue_capacity is %d, and that many writes wait".formatted(capacity));
    }

    /** Whether this failure of a write proves that it was not published, so that what it staged may go. */
    public static boolean changedNothing(Throwable failure) {
        return failure instanceof GraphException known && known.code() != ErrorCode.COMMIT_UNKNOWN;
    }

    /** Waits for an outcome, however often the thread is interrupted: the write goes on regardless. */
    public static <R> R await(CompletableFuture<R> outcome) {
        try {
            return outcome.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Refuses new writes, and finishes those that wait. */
    @Override
    public void close() {
        unanswered.updateAndGet(count -> count | CLOSED);
        LockSupport.unpark(committer);
        try {
            committer.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() {
        Deque<Pending<?>> waiting = new ArrayDeque<>();
        while (unanswered.get() != CLOSED) {
            for (Pending<?> arrival = arrivals.poll(); arrival != null; arrival = arrivals.poll()) {
                waiting.add(arrival);
            }
            if (waiting.isEmpty()) {
                LockSupport.park(this);
            } else {
                CommitGroup group = new CommitGroup(waiting);
                commit(group);
                unanswered.addAndGet(-group.size());
                listener.accept(coordinator.current());
                group.answer();
            }
        }
    }

    private void commit(CommitGroup group) {
        try {
            group.attempt(coordinator.fresh(Blocking.ALLOWED));
            if (!group.publish(coordinator)) {
                contend(group);
            }
        } catch (RuntimeException | Error failure) {
            group.fail(failure);
        }
    }

    /** After a lost slot. A write that takes longer than a rival's pauses would never win without a turn of its own. */
    private void contend(CommitGroup group) {
        long started = System.nanoTime();
        while (!coordinator.withTurn(newest -> {
            group.retry(newest);
            return group.publish(coordinator);
        })) {
            if (System.nanoTime() - started > MAX_CONTENTION.toNanos()) {
                throw new GraphException(
                        ErrorCode.OVERLOADED, "other processes kept committing first; nothing was written");
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(MAX_BACKOFF.toNanos()));
        }
    }
}
