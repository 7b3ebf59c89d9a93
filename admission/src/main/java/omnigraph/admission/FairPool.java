package omnigraph.admission;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A fixed pool of platform threads that actors share. An actor's tasks wait in its own queue, and it has only a few
 * turns in the common one, so a newcomer waits for turns and never for another actor's backlog.
 */
public final class FairPool implements AutoCloseable {
    /** Lance recurses deeply in native code. Pages of a stack that are never touched cost nothing. */
    private static final long STACK_BYTES = 16L << 20;

    private final String name;
    private final LongAdder held = new LongAdder();
    private final ThreadPoolExecutor threads;
    private final long turnsPerActor;
    private final PerActor<Share> shares = new PerActor<>(Share::new);

    public FairPool(String name, Limits limits, Limit size) {
        this.name = name;
        int count = (int) limits.get(size);
        turnsPerActor = limits.actorShare(size);
        threads = new ThreadPoolExecutor(
                count,
                count,
                0,
                TimeUnit.SECONDS,
                new LinkedTransferQueue<>(),
                Thread.ofPlatform()
                        .name("omnigraph-" + name + "-", 1)
                        .stackSize(STACK_BYTES)
                        .daemon()
                        .factory(),
                // What arrives after closing is the clean-up of abandoned work, which must still happen.
                (turn, _) -> turn.run());
    }

    /** Its queue has no bound of its own: callers hold a permit. */
    public Executor shareOf(@Nullable String actor) {
        return shares.of(actor);
    }

    public String name() {
        return name;
    }

    public int size() {
        return threads.getCorePoolSize();
    }

    public int busyThreads() {
        return threads.getActiveCount();
    }

    /** Those that wait or run. */
    public long unfinishedTasks() {
        return held.sum();
    }

    /** Lets queued tasks finish. Nothing is interrupted, since an interrupt closes any file channel in use. */
    @Override
    public void close() {
        threads.shutdown();
    }

    private final class Share implements Executor {
        private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
        private final AtomicInteger unfinished = new AtomicInteger();

        @Override
        public void execute(Runnable task) {
            held.increment();
            tasks.add(task);
            if (unfinished.getAndIncrement() < turnsPerActor) {
                threads.execute(this::takeTurn);
            }
        }

        private void takeTurn() {
            try {
                tasks.remove().run();
            } finally {
                held.decrement();
                if (unfinished.decrementAndGet() >= turnsPerActor) {
                    threads.execute(this::takeTurn);
                }
            }
        }
    }
}
