package omnigraph.storage.cache;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A copy of an object that is being written, which nobody finds until the store has it. Such copies cannot be evicted, so
 * together they get only a share of the cache. Of a large object just the start is kept, lest it push out all that is read.
 */
final class PendingCopy implements AutoCloseable {
    private static final int SHARES_OF_CACHE = 4;
    private static final long MAX_BYTES = 32 << 20;

    private final DiskCache cache;
    private final Source source;
    private final List<Extent> extents = new ArrayList<>();
    /** It grows to a block, so that a small object takes little memory. */
    private ByteBuffer block = ByteBuffer.allocate(0);

    private long written;
    private boolean stopped;

    PendingCopy(DiskCache cache, Source source) {
        this.cache = cache;
        this.source = source;
    }

    /** Leaves the buffer's position alone. */
    void append(ByteBuffer bytes) {
        for (int at = bytes.position(), count; at < bytes.limit() && !stopped; at += count) {
            count = Math.min(bytes.limit() - at, Extent.BLOCK_BYTES - block.position());
            if (count > block.remaining()) {
                int room = block.position() == 0 ? count : Extent.BLOCK_BYTES;
                block = ByteBuffer.allocate(room).put(block.flip());
            }
            if (block.put(bytes.slice(at, count)).position() == Extent.BLOCK_BYTES) {
                writeBlock();
            }
        }
    }

    void publish() {
        if (!stopped && block.position() > 0) {
            writeBlock();
        }
        for (Extent extent : extents) {
            if (!extent.isDropped() && extent.label()) {
                cache.publish(extent);
            }
        }
        extents.clear();
    }

    /** Drops what was not published. */
    @Override
    public void close() {
        extents.forEach(cache::drop);
        extents.clear();
        cache.pendingBytes.addAndGet(-written);
        written = 0;
        stopped = true;
    }

    private void writeBlock() {
        int length = block.flip().limit();
        long position = written;
        written += length;
        stopped = cache.pendingBytes.addAndGet(length) > cache.capacity() / SHARES_OF_CACHE
                || !store(position)
                || written >= MAX_BYTES;
        block.clear();
    }

    private boolean store(long position) {
        int first = (int) (position % Extent.BYTES / Extent.BLOCK_BYTES);
        Extent extent = first == 0 ? new Extent(cache, source.extentAt(position), 0) : extents.getLast();
        if (extent.reserve(block.limit()) < 0 || !extent.write(first, 1, block)) {
            return false;
        }
        if (first == 0) {
            extents.add(extent);
        }
        return true;
    }
}
