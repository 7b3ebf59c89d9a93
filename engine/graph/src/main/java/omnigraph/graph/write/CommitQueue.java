package omnigraph.graph.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Coordinator;

/**
 * Runs writes in the order of their arrival, on one thread. Those that arrive while an entry is being synced share the
 * next, and no timer delays a lone one. Submitting never blocks.
 */
public final class CommitQueue implements AutoCloseable {
    private static final Duration MAX_CONTENTION = Duration.ofSeconds(30);
    private static final Duration MAX_BACKOFF = Duration.ofMillis(2);

    private final Coordinator coordinator;
    private final int capacity;
    private final WaitingLine waiting;
    private final Thread committer;
    /** Its own queue needs no bound, since each task holds a ticket of the line. */
    private final ExecutorService preparers;

    private volatile Consumer<Published> listener = _ -> {};

    public CommitQueue(
            Coordinator coordinator,
            int capacity,
            Duration timeout,
            ThreadFactory commitThread,
            ThreadFactory prepareThreads) {
        this.coordinator = coordinator;
        this.capacity = capacity;
        this.waiting = new WaitingLine(timeout, this::wake);
        this.preparers = Executors.newFixedThreadPool(2 * Runtime.getRuntime().availableProcessors(), prepareThreads);
        this.committer = commitThread.newThread(this::serve);
        committer.start();
    }

    /** The listener is given each entry that this queue publishes, on its thread. */
    public void onCommit(Consumer<Published> newListener) {
        listener = newListener;
    }

    public <R> Submission<R> submit(Write<R> write) {
        return submit(write, capacity);
    }

    /** For upkeep, which queues one write at a time and is needed most when the queue is full. */
    public <R> Submission<R> submitPastCapacity(Write<R> write) {
        return submit(write, Integer.MAX_VALUE);
    }

    /** For a write that takes work to make: it has its place now, and is made on another thread while it waits. */
    public <R> Submission<R> submitInOrder(Supplier<Write<R>> preparation) {
        Pending<R> pending = waiting.ticket(capacity);
        if (!pending.isClaimed()) {
            waiting.join(pending);
            prepareElsewhere(pending, preparation, this::wake);
        }
        return pending;
    }

    /** The same, but the write takes its place when it is ready, and so holds up no other. */
    public <R> Submission<R> submitWhenPrepared(Supplier<Write<R>> preparation) {
        Pending<R> pending = waiting.ticket(capacity);
        if (!pending.isClaimed()) {
            prepareElsewhere(pending, preparation, () -> enter(pending));
        }
        return pending;
    }

    /** Whether this failure of a write proves that it was not published, so that what it staged may go. */
    public static boolean changedNothing(Throwable failure) {
        return failure instanceof GraphException known && known.code() != ErrorCode.COMMIT_UNKNOWN;
    }

    /** Refuses new writes, and finishes those that wait. */
    @Override
    public void close() {
        waiting.close();
        Uninterruptibles.joinUninterruptibly(committer);
        preparers.close();
    }

    private <R> Submission<R> submit(Write<R> write, int room) {
        Pending<R> pending = waiting.ticket(room);
        pending.ready(write);
        enter(pending);
        return pending;
    }

    private void enter(Pending<?> prepared) {
        if (!prepared.isClaimed()) {
            waiting.join(prepared);
            wake();
        }
    }

    private <R> void prepareElsewhere(Pending<R> pending, Supplier<Write<R>> preparation, Runnable then) {
        preparers.execute(() -> {
            waiting.expireIfOverdue(pending);
            pending.prepare(preparation);
            then.run();
        });
    }

    private void wake() {
        if (Thread.currentThread() != committer) {
            LockSupport.unpark(committer);
        }
    }

    private void serve() {
        while (!waiting.isClosedAndEmpty()) {
            Pending<?> first = waiting.next();
            if (first == null) {
                LockSupport.park(this);
                continue;
            }
            CommitGroup group = new CommitGroup(first);
            commit(group);
            if (group.won()) {
                listener.accept(group.entry());
            }
            group.answer();
        }
    }

    private void commit(CommitGroup group) {
        try {
            coordinator.awaitTurn();
            group.gather(coordinator.likelyFresh(), waiting::next);
            if (!conclude(group)) {
                contend(group);
            }
        } catch (RuntimeException | Error failure) {
            group.fail(failure);
        }
    }

    /**
     * Winning the next slot proves that the group ran on the newest state, and a group with nothing to publish has to
     * ask. False if another process took the slot.
     */
    private boolean conclude(CommitGroup group) {
        if (!group.hasEvents()) {
            group.moveTo(coordinator.fresh(Blocking.ALLOWED));
        }
        if (!group.hasEvents() && group.refusesAKey()) {
            group.moveTo(coordinator.settled());
        }
        return !group.hasEvents() || group.publish(coordinator);
    }

    /** After a lost slot. A write that takes longer than a rival's pauses would never win without a turn of its own. */
    private void contend(CommitGroup group) {
        long started = System.nanoTime();
        while (!coordinator.withTurn(newest -> {
            group.gather(newest, waiting::next);
            return conclude(group);
        })) {
            if (System.nanoTime() - started > MAX_CONTENTION.toNanos()) {
                throw new GraphException(
                        ErrorCode.OVERLOADED, "other processes kept committing first; nothing was written");
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(MAX_BACKOFF.toNanos()));
        }
    }
}
