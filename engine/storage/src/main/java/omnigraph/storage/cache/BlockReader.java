package omnigraph.storage.cache;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.MappedFile;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/** Reads an object through its extents, and holds only the one that it is in. What cannot be cached is read past the cache. */
final class BlockReader implements ObjectReader {
    /** How much a read from the disk checks, so that the reads after it need no worker. */
    private static final int CHECKED_AHEAD_BYTES = 1 << 20;

    private static final int FEWEST_UNCACHED_BYTES = 64 << 10;

    /** The second is for an extent that turned out to be damaged. */
    private static final int MAX_ATTEMPTS = 2;

    private final DiskCache cache;
    private final Source source;
    private final ReadAhead ahead;
    private @Nullable Extent extent;
    private @Nullable MappedFile file;
    private boolean missed;
    /** What an uncached read brought beyond what it was asked for, and where in the object that buffer starts. */
    private @Nullable ByteBuffer surplus;

    private long surplusStart;

    BlockReader(DiskCache cache, Source source, RangeEnds ends) {
        this.cache = cache;
        this.source = source;
        this.ahead = new ReadAhead(cache, source, ends);
    }

    @Override
    public void expect(long from, long to, long limit) {
        ahead.expect(from, to, limit);
    }

    @Override
    public CompletableFuture<?> prepare(long position, int length) {
        Extent current = enter(position);
        int from = offset(position);
        int needed = (int) Math.min(Extent.BYTES, (long) from + Math.clamp(length, 1, Fetchers.BUFFER_BYTES));
        CompletableFuture<?> fetched = READY;
        if (!current.has(from, needed)) {
            missed = true;
            long wanted = Math.min(Extent.BYTES, from + ahead.missedAt(position));
            fetched = current.fetch(source, from, needed, (int) Math.max(needed, wanted));
        }
        ahead.reached(position);
        return fetched;
    }

    @Override
    public boolean read(long start, ByteBuffer target) {
        long position = start;
        for (int count = 1; count > 0 && target.hasRemaining(); position += count) {
            count = readSurplus(position, target);
            for (int attempt = 0; count < 0 && attempt < MAX_ATTEMPTS; attempt++) {
                count = readCached(position, target);
            }
            if (count < 0) {
                return readUncached(position, target);
            }
        }
        return true;
    }

    @Override
    public @Nullable Resident resident(long position, int length) {
        if (!isIn(position)) {
            hold((Extent) cache.use(source.extentAt(position)));
        }
        if (extent == null) {
            return null;
        }
        if (file == null) {
            file = extent.fileIfOpen();
        }
        Resident found = file == null ? null : extent.resident(file, offset(position), length);
        if (found != null) {
            ahead.reached(position + found.bytes().remaining());
        }
        return found;
    }

    @Override
    public void close() {
        hold(null);
        (missed ? cache.misses : cache.hits).increment();
    }

    private int readCached(long position, ByteBuffer target) {
        Concurrently.await(prepare(position, target.remaining()));
        // The read may map the file anew.
        releaseFile();
        int offset = offset(position);
        long expected = Math.max(target.remaining(), Math.min(CHECKED_AHEAD_BYTES, ahead.leftAfter(position)));
        return extent == null ? -1 : extent.read(offset, (int) Math.min(Extent.BYTES, offset + expected), target);
    }

    private boolean readUncached(long position, ByteBuffer target) {
        hold(null);
        long worthwhile = Math.min(FEWEST_UNCACHED_BYTES, ahead.leftAfter(position));
        if (target.remaining() >= worthwhile) {
            return source.read(position, target);
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) worthwhile);
        if (!source.read(position, bytes)) {
            return false;
        }
        surplus = bytes.flip();
        surplusStart = position;
        var _ = readSurplus(position, target);
        return true;
    }

    private int readSurplus(long position, ByteBuffer target) {
        long offset = position - surplusStart;
        if (surplus == null || offset < 0 || offset >= surplus.limit()) {
            surplus = null;
            return -1;
        }
        int count = (int) Math.min(target.remaining(), surplus.limit() - offset);
        target.put(surplus.slice((int) offset, count));
        return count;
    }

    private Extent enter(long position) {
        if (extent != null && isIn(position)) {
            return extent;
        }
        Extent entered = Extent.at(cache, source.extentAt(position));
        hold(entered);
        return entered;
    }

    private boolean isIn(long position) {
        return extent != null && extent.name.part() == position / Extent.BYTES && !extent.isDropped();
    }

    private void hold(@Nullable Extent next) {
        releaseFile();
        if (extent != null) {
            extent.release();
        }
        extent = next;
        if (next != null) {
            next.noteUse();
        }
    }

    private void releaseFile() {
        if (file != null) {
            file.release();
            file = null;
        }
    }

    private static int offset(long position) {
        return (int) (position % Extent.BYTES);
    }
}
