package omnigraph.graph.exec;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import omnigraph.graph.cache.Blocking;

/**
 * The limits under which a query runs, and the means to stop it. Cancelling one cancels every copy made from it.
 *
 * @param blocking if forbidden, a query also gives up once it has done more work than suits an event loop
 * @param timeout for the time spent computing rows. The time between pulls does not count
 * @param spent how much of the timeout earlier steps of the same request have used
 * @param memoryBytes for what the query itself holds, such as sorted rows and hash tables
 * @param memoryPool is told what the query holds each time that grows by a step, and throws if it has no room
 */
public record QueryControl(
        Blocking blocking,
        Duration timeout,
        Duration spent,
        long memoryBytes,
        LongConsumer memoryPool,
        AtomicBoolean cancelled) {

    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    public static final long DEFAULT_MEMORY_BYTES = 150L << 20;

    public QueryControl(Blocking blocking, Duration timeout, long memoryBytes) {
        this(blocking, timeout, Duration.ZERO, memoryBytes, _ -> {}, new AtomicBoolean());
    }

    public static QueryControl defaults() {
        return of(Blocking.ALLOWED);
    }

    public static QueryControl of(Blocking blocking) {
        return new QueryControl(blocking, DEFAULT_TIMEOUT, DEFAULT_MEMORY_BYTES);
    }

    public QueryControl withBlocking(Blocking other) {
        return new QueryControl(other, timeout, spent, memoryBytes, memoryPool, cancelled);
    }

    public QueryControl withSpent(Duration time) {
        return new QueryControl(blocking, timeout, time, memoryBytes, memoryPool, cancelled);
    }

    public QueryControl withMemoryBytes(long bytes) {
        return new QueryControl(blocking, timeout, spent, bytes, memoryPool, cancelled);
    }

    public QueryControl withMemoryPool(LongConsumer pool) {
        return new QueryControl(blocking, timeout, spent, memoryBytes, pool, cancelled);
    }

    /** Makes the query fail soon. Any thread may call it. */
    public void cancel() {
        cancelled.set(true);
    }

    public boolean isCancelled() {
        return cancelled.get();
    }
}
