package omnigraph.graph.load;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import omnigraph.graph.write.NewIds;
import omnigraph.storage.store.Concurrently;

/**
 * Fills batches on all cores, and hands them on in the order of the input, on the load's own thread. So the failure
 * that a load reports is the first in its input.
 */
final class Pipeline implements AutoCloseable {
    private static final int THREADS = Runtime.getRuntime().availableProcessors();
    private static final long IDLE_SECONDS = 10;

    /** Input that all loads together may have read and not yet staged, beyond one chunk each. */
    private static final long READ_AHEAD_BYTES = 8L * THREADS * Input.CHUNK_BYTES;

    private static final AtomicLong readAhead = new AtomicLong();
    private static final Executor PARSERS = parsers();

    private final Omissions omissions;
    private final Consumer<Batch> sink;
    private final NewIds ids = new NewIds();
    private final Queue<Parsing> pending = new ArrayDeque<>();

    private record Parsing(Batch batch, long bytes, CompletableFuture<Void> done) {}

    Pipeline(Omissions omissions, Consumer<Batch> sink) {
        this.omissions = omissions;
        this.sink = sink;
    }

    /** A load has one chunk parsed {@code here}, by its own thread, so that a small one needs no other. */
    void parse(long inputBytes, boolean here, Consumer<Batch> parser) {
        if (here) {
            parseHere(parser);
            return;
        }
        Batch batch = newBatch();
        // A chunk is short only if its type is wide, and then its batch is as large as any.
        long bytes = Math.max(inputBytes, Input.CHUNK_BYTES);
        pending.add(new Parsing(batch, bytes, CompletableFuture.runAsync(() -> parser.accept(batch), PARSERS)));
        readAhead.addAndGet(bytes);
        while (!pending.isEmpty() && (pending.element().done.isDone() || isTooFarAhead(bytes))) {
            passOldest();
        }
    }

    void parseHere(Consumer<Batch> parser) {
        drain();
        Batch batch = newBatch();
        parser.accept(batch);
        sink.accept(batch);
    }

    void drain() {
        while (!pending.isEmpty()) {
            passOldest();
        }
    }

    /** Waits for the parsers, which may still be adding Blobs that a failed load must delete. */
    @Override
    public void close() {
        while (!pending.isEmpty()) {
            removeOldest().done.exceptionally(_ -> null).join();
        }
    }

    private boolean isTooFarAhead(long newestBytes) {
        return readAhead.get() > READ_AHEAD_BYTES && (pending.size() > 1 || newestBytes > 2 * Input.CHUNK_BYTES);
    }

    private Batch newBatch() {
        return new Batch(omissions, ids.nextRun());
    }

    private void passOldest() {
        Parsing oldest = removeOldest();
        Concurrently.await(oldest.done);
        sink.accept(oldest.batch);
    }

    private Parsing removeOldest() {
        Parsing oldest = pending.remove();
        readAhead.addAndGet(-oldest.bytes);
        return oldest;
    }

    private static Executor parsers() {
        var pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("load-parser-", 0).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
