package omnigraph.graph.write;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The writes that have not started, bounded in number and in how long each waits. It takes no lock. */
final class WaitingLine {
    private static final Duration MAX_TIMER_PERIOD = Duration.ofSeconds(1);
    /** Added to the count of writes, which it turns negative. */
    private static final int CLOSED = Integer.MIN_VALUE;

    private final Duration timeout;
    private final Runnable wakeCommitter;
    private final Executor timer;
    private final Queue<Pending<?>> line = new ConcurrentLinkedQueue<>();
    /** Includes those that have a ticket but no place in the line yet. */
    private final AtomicInteger count = new AtomicInteger();

    private final AtomicBoolean timerSet = new AtomicBoolean();

    WaitingLine(Duration timeout, Runnable wakeCommitter) {
        this.timeout = timeout;
        this.wakeCommitter = wakeCommitter;
        this.timer = CompletableFuture.delayedExecutor(
                Math.min(timeout.toNanos(), MAX_TIMER_PERIOD.toNanos()), TimeUnit.NANOSECONDS);
    }

    /** Counts one more write, or refuses it if {@code capacity} wait already. */
    <R> Pending<R> ticket(int capacity) {
        int ahead = count.getAndUpdate(now -> now < 0 || now >= capacity ? now : now + 1);
        if (ahead < 0) {
            return Pending.refused(new GraphException(ErrorCode.UNAVAILABLE, "the graph is closed"));
        }
        if (ahead >= capacity) {
            return Pending.refused(new GraphException(
                    ErrorCode.OVERLOADED, "write_queue_capacity is %d, and that many writes wait".formatted(capacity)));
        }
        return new Pending<>(this::leave);
    }

    void join(Pending<?> write) {
        line.add(write);
        setTimer();
    }

    /** Starts the first write. Null if there is none, or it is still being prepared. */
    @Nullable
    Pending<?> next() {
        for (Pending<?> first = line.peek(); first != null; first = line.peek()) {
            if (first.isClaimed()) {
                line.remove(first);
            } else if (!first.isPrepared()) {
                return null;
            } else if (first.claim()) {
                return first;
            }
        }
        return null;
    }

    void expireIfOverdue(Pending<?> write) {
        if (write.hasWaited(timeout)) {
            write.withdraw(new GraphException(
                    ErrorCode.OVERLOADED,
                    "the write waited %d ms for its turn, and was not started".formatted(timeout.toMillis())));
        }
    }

    void close() {
        count.updateAndGet(now -> now | CLOSED);
        wakeCommitter.run();
    }

    boolean isClosedAndEmpty() {
        return count.get() == CLOSED;
    }

    private void leave(Pending<?> write) {
        line.remove(write);
        count.decrementAndGet();
        wakeCommitter.run();
    }

    private void setTimer() {
        if (!timerSet.get() && timerSet.compareAndSet(false, true)) {
            timer.execute(this::expireOverdue);
        }
    }

    private void expireOverdue() {
        timerSet.set(false);
        line.forEach(this::expireIfOverdue);
        if (!line.isEmpty()) {
            setTimer();
        }
    }
}
