package omnigraph.storage.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Failures;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One handle on a log of segment files. It follows the end of the log, and appends there under the file lock. */
final class LocalCommitLog implements CommitLog {
    /** Bounds what opening a log, or starting from an old entry, must read. */
    static final int SEGMENT_BYTES = 4 << 20;

    private final Segments segments;
    private final int segmentBytes;
    private final WriterLock writerLock;
    private final Tip tip;
    private final Fence fence;
    private final ReentrantLock mutex = new ReentrantLock();

    /** The newest segment known. Every entry in its index is durable. */
    private @Nullable Segment head;

    private volatile @Nullable IOException writeFailure;
    private volatile boolean closed;

    private LocalCommitLog(Segments segments, int segmentBytes) throws IOException {
        this.segments = segments;
        this.segmentBytes = segmentBytes;
        this.tip = Tip.map(segments.tipFile());
        this.writerLock = WriterLock.open(segments.lockFile());
        this.fence = new Fence(writerLock, tip);
    }

    static LocalCommitLog open(Path root, int segmentBytes) {
        Segments segments = new Segments(root);
        try {
            segments.createFolder();
            LocalCommitLog log = new LocalCommitLog(segments, segmentBytes);
            try (Closeable _ = log.writerLock.acquire()) {
                log.writerLock.showPresence();
                log.findEnd();
            } catch (IOException | RuntimeException e) {
                log.close();
                throw e;
            }
            return log;
        } catch (IOException e) {
            throw Failures.failed("open", segments, e);
        }
    }

    @Override
    public Outcome publish(long sequence, byte[] payload) {
        checkWritable();
        return sequence <= tip.get() ? Outcome.LOST : holdingOffRivals(() -> contend(sequence, payload));
    }

    /** The file lock comes before the mutex, so that no reader waits while a rival is slow. */
    @Override
    public <T> T holdingOffRivals(Supplier<T> action) {
        checkWritable();
        Closeable held;
        try {
            held = writerLock.acquire();
        } catch (IOException e) {
            throw Failures.failed("lock", segments, e);
        }
        try {
            settle();
            return action.get();
        } finally {
            release(held);
        }
    }

    /** A failure to unlock does not change what happened to any entry. */
    private void release(Closeable held) {
        try {
            held.close();
        } catch (IOException e) {
            writeFailure = e;
        }
    }

    @Override
    public void read(long fromSequence, long toSequence, Consumer<Entry> each) {
        try {
            long next = Math.max(fromSequence, 1);
            long last;
            Segment.Position start;
            mutex.lock();
            try {
                checkOpen();
                if (toSequence > last()) {
                    catchUp();
                }
                last = Math.min(toSequence, last());
                start = head == null ? null : head.positionOf(next);
            } finally {
                mutex.unlock();
            }
            if (next <= last) {
                segments.deliver(start == null ? segments.positionBefore(next) : start, next, last, each);
            }
        } catch (IOException e) {
            throw Failures.failed("read", segments, e);
        }
    }

    /** Needs no lock. The tip is beyond every freed entry, so no writer takes a missing segment for the log's end. */
    @Override
    public void truncate(long sequence) {
        checkOpen();
        segments.deleteBefore(sequence);
    }

    @Override
    public long freeableBytes() {
        return Math.max(0, segments.bytes() - Segment.GROWTH_BYTES);
    }

    @Override
    public boolean isOpenElsewhere() {
        checkOpen();
        try (Closeable _ = writerLock.acquire()) {
            return writerLock.isOpenElsewhere();
        } catch (IOException e) {
            throw Failures.failed("lock", segments, e);
        }
    }

    @Override
    public boolean isKnownLatest(long sequence) {
        return !closed && tip.get() == sequence;
    }

    @Override
    public boolean isKnownStale(long sequence) {
        return tip.get() > sequence;
    }

    @Override
    public boolean fence() {
        checkOpen();
        try {
            return fence.take();
        } catch (IOException e) {
            throw Failures.failed("lock", segments, e);
        }
    }

    @Override
    public boolean isFencedOut() {
        checkOpen();
        try {
            return fence.isAnothers();
        } catch (IOException e) {
            throw Failures.failed("lock", segments, e);
        }
    }

    @Override
    public void close() {
        mutex.lock();
        try {
            if (!closed) {
                closed = true;
                try (writerLock;
                        fence) {
                    moveTo(null);
                }
            }
        } catch (IOException e) {
            throw Failures.failed("close", segments, e);
        } finally {
            mutex.unlock();
        }
    }

    /** Needs the file lock. */
    private Outcome contend(long sequence, byte[] payload) {
        mutex.lock();
        try {
            if (isFencedOut()) {
                throw CommitLog.writerBusy();
            }
            return sequence <= last() ? Outcome.LOST : append(sequence, payload);
        } catch (IOException e) {
            throw Failures.failed("write", segments, e);
        } finally {
            mutex.unlock();
        }
    }

    private Outcome append(long sequence, byte[] payload) throws IOException {
        if (sequence != last() + 1) {
            throw new IllegalArgumentException("entry %d cannot follow entry %d".formatted(sequence, last()));
        }
        Segment segment = head;
        if (segment == null || segment.isFull()) {
            segment = segments.create(sequence, segmentBytes);
            moveTo(segment);
        } else if (segment.endsInBrokenRecord()) {
            segment.cutTornTail(tip.get());
        }
        segment.reserve(payload.length);
        try {
            segment.append(payload);
        } catch (IOException e) {
            LoggerFactory.getLogger(CommitLog.class).error("Entry {} of {} may not be durable", sequence, segments, e);
            // Where even an overwrite takes space, a full disk fails here. That says nothing against the disk.
            if (!Failures.isOutOfSpace(e)) {
                writeFailure = e;
            }
            return Outcome.UNKNOWN;
        }
        tip.raise(sequence);
        return Outcome.WON;
    }

    /** Needs the file lock. Trusts only the segments, since the tip may be from before a power loss or a restore. */
    private void findEnd() throws IOException {
        NavigableSet<Long> firsts = segments.list();
        if (!firsts.isEmpty()) {
            Segment newest = segments.openToAppend(firsts.last());
            moveTo(newest);
            newest.discover(tip.get());
            newest.adopt();
            newest.cutTornTail(tip.get());
        }
        if (tip.get() > last()) {
            LoggerFactory.getLogger(CommitLog.class)
                    .warn("{} ends at entry {} but once reached {}: taken as a restore", segments, last(), tip.get());
        }
        tip.set(last());
    }

    /** Takes in what other handles acknowledged, which they synced first. */
    private void catchUp() throws IOException {
        long acknowledged = tip.get();
        while (last() < acknowledged) {
            long before = last();
            try {
                Segment open = openSegment();
                if (open != null) {
                    open.discover(acknowledged);
                }
            } catch (NoSuchFileException _) {
                // It was freed just now.
            }
            if (last() == before) {
                skipFreedSegments();
            }
        }
    }

    /** Segments are freed from the start. One that is missing behind another is lost. */
    private void skipFreedSegments() throws IOException {
        NavigableSet<Long> firsts = segments.list();
        if (firsts.isEmpty() || firsts.first() <= last() + 1) {
            throw Segment.lostEntry(segments, last() + 1);
        }
        moveTo(segments.openToAppend(firsts.last()));
    }

    /** Takes in also what a writer left in doubt, which only the holder of the file lock can tell from one at work. */
    private void settle() {
        mutex.lock();
        try {
            checkOpen();
            writerLock.checkInPlace();
            catchUp();
            Segment open = openSegment();
            if (open != null) {
                open.adopt();
                tip.raise(last());
            }
        } catch (IOException e) {
            throw Failures.failed("write", segments, e);
        } finally {
            mutex.unlock();
        }
    }

    /** The segment that holds or will hold the next entry, or null if it is yet to be made. */
    private @Nullable Segment openSegment() throws IOException {
        if (head == null || head.isFull()) {
            if (!segments.mayExist(last() + 1)) {
                return null;
            }
            moveTo(segments.openToAppend(last() + 1));
        }
        return head;
    }

    private long last() {
        return head == null ? 0 : head.last();
    }

    private void moveTo(@Nullable Segment next) throws IOException {
        Segment previous = head;
        head = next;
        if (previous != null) {
            previous.close();
        }
    }

    private void checkWritable() {
        checkOpen();
        if (writeFailure != null) {
            throw Failures.failed("write, until the graph is reopened, to", segments, writeFailure);
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new GraphException(ErrorCode.UNAVAILABLE, segments + " is closed");
        }
    }
}
