package omnigraph.graph.table;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.StoredIndex.Outcome;
import org.slf4j.LoggerFactory;

/** The threads that build one graph's search indexes, each once however many want it. They exist only while there is work. */
public final class IndexBuilds implements AutoCloseable {
    private static final long STACK_BYTES = 16L << 20;
    /** Each build holds a column and its index. */
    private static final int MAX_URGENT_BUILDS = 4;

    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    /** The ids of the properties that have been searched. */
    private final Set<Integer> searched = ConcurrentHashMap.newKeySet();

    private final ScheduledThreadPoolExecutor background = pool(1);
    private final ScheduledThreadPoolExecutor urgent =
            pool(Math.min(MAX_URGENT_BUILDS, Runtime.getRuntime().availableProcessors()));
    private final Map<String, Build<?>> builds = new ConcurrentHashMap<>();
    private volatile boolean closed;

    IndexBuilds() {}

    /** Waits for a build for as long as {@code checkWanted} does not throw. Fails as the build did. */
    public static <T> T await(Future<T> build, Runnable checkWanted) {
        awaitWhile(build, () -> {
            checkWanted.run();
            return true;
        });
        if (build.state() == Future.State.FAILED) {
            Throwables.throwIfUnchecked(build.exceptionNow());
            throw new IllegalStateException(build.exceptionNow());
        }
        return build.resultNow();
    }

    /** Waits until the build ends, well or not, or until patience does. */
    public static void awaitWhile(Future<?> build, BooleanSupplier isPatient) {
        while (!build.isDone() && isPatient.getAsBoolean()) {
            try {
                var _ = Uninterruptibles.getUninterruptibly(build, POLL);
            } catch (TimeoutException | ExecutionException _) {
                // The loop's condition tells the two apart.
            }
        }
    }

    public boolean wasSearched(Property column) {
        return searched.contains(column.id());
    }

    void markSearched(Property column) {
        // Adding takes a lock even when it changes nothing.
        if (!wasSearched(column)) {
            searched.add(column.id());
        }
    }

    /** Runs a task that decides what to build. Never blocks. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
    public void later(Duration delay, Runnable task) {
        background.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    @SuppressWarnings("unchecked") // A key names the kind.
    <T> Future<Outcome<T>> start(StoredIndex<T> index, boolean isUrgent) {
        Build<T> build = (Build<T>) builds.computeIfAbsent(index.key(), _ -> new Build<>(index));
        if (!(isUrgent ? build.hurried : build.queued).getAndSet(true)) {
            (isUrgent ? urgent : background).execute(build);
        }
        if (closed) {
            build.result.completeExceptionally(closedError());
        }
        return build.result;
    }

    /** Abandons what is not finished. Whoever needs it next builds it. */
    @Override
    public void close() {
        closed = true;
        background.shutdown();
        urgent.shutdown();
        builds.values().forEach(build -> build.result.completeExceptionally(closedError()));
        var _ = Uninterruptibles.awaitTerminationUninterruptibly(background, TIME_TO_STOP);
        var _ = Uninterruptibles.awaitTerminationUninterruptibly(urgent, TIME_TO_STOP);
    }

    private void checkOpen() {
        if (closed) {
            throw closedError();
        }
    }

    private static GraphException closedError() {
        return new GraphException(ErrorCode.CANCELLED, "the graph was closed before a search index was built");
    }

    private static ScheduledThreadPoolExecutor pool(int threads) {
        var pool = new ScheduledThreadPoolExecutor(
                threads,
                Thread.ofPlatform()
                        .name("omnigraph-index-", 1)
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .factory(),
                (task, _) -> {});
        pool.setKeepAliveTime(PAUSE_AFTER_FAILURE.toNanos(), TimeUnit.NANOSECONDS);
        pool.allowCoreThreadTimeOut(true);
        pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return pool;
    }

    private final class Build<T> implements Runnable {
        private final StoredIndex<T> index;
        private final CompletableFuture<Outcome<T>> result = new CompletableFuture<>();
        private final AtomicBoolean queued = new AtomicBoolean();
        private final AtomicBoolean hurried = new AtomicBoolean();
        private final AtomicBoolean begun = new AtomicBoolean();

        Build(StoredIndex<T> index) {
            this.index = index;
        }

        @Override
        public void run() {
            if (begun.getAndSet(true)) {
                return;
            }
            try {
                checkOpen();
                Outcome<T> outcome = index.obtain(IndexBuilds.this::checkOpen);
                builds.remove(index.key());
                result.complete(outcome);
            } catch (RuntimeException | Error failure) {
                if (!closed) {
                    LoggerFactory.getLogger(IndexBuilds.class).warn("Could not build {}", index.key(), failure);
                }
                result.completeExceptionally(failure);
                later(PAUSE_AFTER_FAILURE, () -> builds.remove(index.key()));
            }
        }
    }
}
