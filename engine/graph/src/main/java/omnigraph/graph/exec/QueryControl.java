package omnigraph.graph.exec;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.graph.cache.Blocking;

/** The limits under which a query runs, and the means to stop it. */
public final class QueryControl {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    public static final long DEFAULT_MEMORY_BYTES = 150L << 20;

    private final Blocking blocking;
    private final Duration timeout;
    private final long memoryBytes;
    private final AtomicBoolean cancelled;

    /**
     * @param blocking if forbidden, a query also gives up once it has done more work than suits an event loop
     * @param timeout for the time spent computing rows. The time between pulls does not count
     * @param memoryBytes for what the query itself holds, such as sorted rows and hash tables
     */
    public QueryControl(Blocking blocking, Duration timeout, long memoryBytes) {
        this(blocking, timeout, memoryBytes, new AtomicBoolean());
    }

    private QueryControl(Blocking blocking, Duration timeout, long memoryBytes, AtomicBoolean cancelled) {
        this.blocking = blocking;
        this.timeout = timeout;
        this.memoryBytes = memoryBytes;
        this.cancelled = cancelled;
    }

    public static QueryControl defaults() {
        return of(Blocking.ALLOWED);
    }

    public static QueryControl of(Blocking blocking) {
        return new QueryControl(blocking, DEFAULT_TIMEOUT, DEFAULT_MEMORY_BYTES);
    }

    /** The same limits for another attempt. Cancelling either cancels both. */
    public QueryControl withBlocking(Blocking other) {
        return new QueryControl(other, timeout, memoryBytes, cancelled);
    }

    /** The same with another budget. Cancelling either cancels both. */
    public QueryControl withMemoryBytes(long bytes) {
        return new QueryControl(blocking, timeout, bytes, cancelled);
    }

    public Blocking blocking() {
        return blocking;
    }

    public Duration timeout() {
        return timeout;
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    /** Makes the query fail soon. Any thread may call it. */
    public void cancel() {
        cancelled.set(true);
    }

    public boolean isCancelled() {
        return cancelled.get();
    }
}
