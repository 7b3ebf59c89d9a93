package omnigraph.cli.log;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.event.Level;

/** Renders and writes on a thread of its own. When the reader falls behind, entries are dropped, and counted. */
final class LogWriter {
    static final int CAPACITY = 16_384;

    private static final int BATCH_BYTES = 64 << 10;
    /** Lets entries gather, so that a busy server does not wake this thread for each. */
    private static final Duration GATHER = Duration.ofMillis(5);

    private final LogFormat format;
    private final OutputStream out;
    private final Queue<LogEntry> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unwritten = new AtomicInteger();
    private final AtomicLong dropped = new AtomicLong();
    private final Thread thread =
            Thread.ofPlatform().name("omnigraph-log").daemon().unstarted(this::run);

    private volatile boolean idle;

    LogWriter(LogFormat format, OutputStream out) {
        this.format = format;
        this.out = out;
        thread.start();
    }

    /** Never waits. */
    void add(LogEntry entry) {
        if (unwritten.incrementAndGet() > CAPACITY) {
            unwritten.decrementAndGet();
            dropped.incrementAndGet();
            return;
        }
        queue.add(entry);
        if (idle) {
            LockSupport.unpark(thread);
        }
    }

    void flush(Duration patience) {
        long start = System.nanoTime();
        while (unwritten.get() > 0 && System.nanoTime() - start < patience.toNanos()) {
            LockSupport.unpark(thread);
            LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
        }
    }

    private void run() {
        var batch = new ByteArrayOutputStream();
        while (true) {
            if (queue.isEmpty()) {
                awaitEntries();
            }
            int taken = 0;
            for (LogEntry entry; batch.size() < BATCH_BYTES && (entry = queue.poll()) != null; taken++) {
                append(batch, entry);
            }
            long lost = dropped.getAndSet(0);
            if (lost > 0) {
                append(batch, own("Dropped " + lost + " entries, which came faster than the log was read"));
            }
            try {
                batch.writeTo(out);
            } catch (IOException _) {
                // There is nowhere left to say so.
            }
            batch.reset();
            unwritten.addAndGet(-taken);
        }
    }

    private void awaitEntries() {
        LockSupport.parkNanos(GATHER.toNanos());
        idle = true;
        while (queue.isEmpty()) {
            LockSupport.park();
        }
        idle = false;
    }

    private void append(ByteArrayOutputStream batch, LogEntry entry) {
        try {
            batch.writeBytes(format.render(entry));
        } catch (RuntimeException e) {
            batch.writeBytes(format.render(own("An entry of " + entry.logger() + " was lost to " + e.getClass())));
        }
        batch.write('\n');
    }

    private static LogEntry own(String message) {
        return new LogEntry(Instant.now(), Level.WARN, LogWriter.class.getName(), message, List.of(), null);
    }
}
