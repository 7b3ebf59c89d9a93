package omnigraph.graph;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.storage.log.CommitLog;

/** A real log whose publishes a test lets through one at a time. */
public final class GatedLog implements CommitLog {
    public final Semaphore arrived = new Semaphore(0);
    public final Semaphore gate = new Semaphore(0);
    public final AtomicInteger reads = new AtomicInteger();
    public volatile boolean failSyncs;
    /** As on an object store, only a read can tell where the log ends. */
    public volatile boolean remote;

    private final CommitLog real;

    public GatedLog(CommitLog real) {
        this.real = real;
    }

    public void open() {
        gate.release(1_000_000);
    }

    @Override
    public Outcome publish(long sequence, byte[] payload) {
        arrived.release();
        gate.acquireUninterruptibly();
        Outcome outcome = real.publish(sequence, payload);
        return failSyncs ? Outcome.UNKNOWN : outcome;
    }

    @Override
    public <T> T holdingOffRivals(Supplier<T> action) {
        return remote ? action.get() : real.holdingOffRivals(action);
    }

    @Override
    public void read(long fromSequence, long toSequence, Consumer<Entry> each) {
        reads.incrementAndGet();
        real.read(fromSequence, toSequence, each);
    }

    @Override
    public void truncate(long sequence) {
        real.truncate(sequence);
    }

    @Override
    public long freeableBytes() {
        return real.freeableBytes();
    }

    @Override
    public boolean isOpenElsewhere() {
        return remote || real.isOpenElsewhere();
    }

    @Override
    public boolean isKnownLatest(long sequence) {
        return !remote && real.isKnownLatest(sequence);
    }

    @Override
    public boolean isKnownStale(long sequence) {
        return !remote && real.isKnownStale(sequence);
    }

    @Override
    public boolean fence() {
        return real.fence();
    }

    @Override
    public boolean isFencedOut() {
        return real.isFencedOut();
    }

    @Override
    public void close() {
        real.close();
    }
}
