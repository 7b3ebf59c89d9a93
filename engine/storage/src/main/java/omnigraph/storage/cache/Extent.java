package omnigraph.storage.cache;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.MappedFile;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/**
 * A sparse copy of 64 blocks of an object, so that a set of them is one {@code long}. Blocks are what is fetched, and
 * extents what is evicted. The file starts with the length and the CRC of each block; a short one ends the object.
 */
final class Extent extends Copy {
    static final int BLOCK_BYTES = 128 << 10;
    static final int BYTES = Long.SIZE * BLOCK_BYTES;

    /** A page, so that blocks start on pages too. */
    private static final int TABLE_BYTES = 4096;

    private static final int ENTRY_BYTES = 2 * Integer.BYTES;
    private static final int CHECK_BUFFER_BYTES = 64 << 10;

    /** Held for I/O. The extent's own monitor guards only {@link #fetches}, so an event loop may take that. */
    private final Object disk = new Object();

    private final List<Fetch> fetches = new ArrayList<>(0);
    private volatile long stored;
    /** The stored blocks whose pages in memory are known to be right. */
    private volatile long checked;
    /** No checked block has a byte from here on. */
    private volatile int end = BYTES;

    private record Fetch(long blocks, CompletableFuture<?> done) {}

    Extent(DiskCache cache, Name name, long stored) {
        super(cache, name);
        this.stored = stored;
    }

    /** The cache's, or a new and empty one. The caller releases it. Never waits. */
    static Extent at(DiskCache cache, Name name) {
        return (Extent) cache.useOrMake(name, _ -> new Extent(cache, name, 0));
    }

    @Override
    long spaceFor(long length) {
        return Math.min(length, TABLE_BYTES + (long) Long.bitCount(stored) * BLOCK_BYTES);
    }

    boolean has(int from, int to) {
        return (blocksBeforeEnd(from, to) & ~stored) == 0;
    }

    /**
     * Starts to fetch those blocks up to {@code to} that nobody has or is fetching, and completes when the ones up to
     * {@code needed} have come. They may still be absent: the object may be, or room for them. Never waits.
     */
    synchronized CompletableFuture<?> fetch(Source source, int from, int needed, int to) {
        long wanted = blocksBeforeEnd(from, to) & ~stored;
        for (Fetch running : fetches) {
            wanted &= ~running.blocks;
        }
        while (wanted != 0) {
            int first = Long.numberOfTrailingZeros(wanted);
            int count = Math.min(runOf(wanted, first), Fetchers.BUFFER_BYTES / BLOCK_BYTES);
            wanted &= ~start(source, first, count);
        }
        long awaited = blocks(from, needed) & ~stored;
        return CompletableFuture.allOf(fetches.stream()
                .filter(running -> (running.blocks & awaited) != 0)
                .map(Fetch::done)
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Stores blocks from {@code first} on. Those that {@code bytes} does not fill lie at or past the object's end. */
    boolean write(int first, int count, ByteBuffer bytes) {
        int length = bytes.remaining();
        ByteBuffer entries = ByteBuffer.allocate(count * ENTRY_BYTES);
        for (int i = 0; i < count; i++) {
            int start = Math.min(length, i * BLOCK_BYTES);
            ByteBuffer block = bytes.slice(bytes.position() + start, Math.min(BLOCK_BYTES, length - start));
            CRC32C crc = name.checksumAt(first + i);
            entries.putInt(block.remaining());
            crc.update(block);
            entries.putInt((int) crc.getValue());
        }
        synchronized (disk) {
            try {
                if (stored != 0) {
                    requireUntouched();
                }
                try (DiskFile file = DiskFile.open(pathToWrite(), CREATE, WRITE)) {
                    file.write(bytes, TABLE_BYTES + (long) first * BLOCK_BYTES);
                    file.write(entries.flip(), (long) first * ENTRY_BYTES);
                }
                stamp();
            } catch (IOException e) {
                cache.reject(this, e);
                return false;
            }
            if (length < count * BLOCK_BYTES) {
                end = Math.min(end, first * BLOCK_BYTES + length);
            }
            long added = run(first, count);
            markChecked(checked | added);
            stored = added | stored;
            return true;
        }
    }

    /** Lets the next process inherit what has been written. */
    boolean label() {
        synchronized (disk) {
            try {
                label(stored);
                return true;
            } catch (IOException e) {
                cache.reject(this, e);
                return false;
            }
        }
    }

    /** Makes room for so many more bytes, and says how many that took. Negative if there is none. */
    long reserve(int length) {
        long bytes = Space.onDisk(length) + (stored == 0 ? TABLE_BYTES : 0);
        return cache.reserve(this, bytes) ? bytes : -1;
    }

    /**
     * Copies the stored bytes that follow {@code offset}, and says how many: zero at the object's end, and -1 if its
     * block is absent or damaged. It checks those up to {@code expected} as well, which are then {@link #resident}.
     */
    int read(int offset, int expected, ByteBuffer target) {
        int first = offset / BLOCK_BYTES;
        int count = Math.min(runOf(stored, first), Long.bitCount(blocks(offset, expected)));
        if (count == 0) {
            return -1;
        }
        MappedFile file = null;
        try {
            synchronized (disk) {
                requireUntouched();
                file = openFile(first + count);
                check(file, first, count);
            }
            int length = Math.clamp(Math.min(end, (first + count) * BLOCK_BYTES) - offset, 0, target.remaining());
            readFully(file, TABLE_BYTES + offset, target.slice(target.position(), length));
            target.position(target.position() + length);
            return length;
        } catch (IOException | GraphException e) {
            cache.reject(this, e);
            return -1;
        } finally {
            if (file != null) {
                file.release();
            }
        }
    }

    /** The checked bytes that follow {@code offset}, if they are in memory. Never waits. */
    @Nullable
    Resident resident(MappedFile file, int offset, int length) {
        int first = offset / BLOCK_BYTES;
        long available =
                Math.min(Math.min((first + runOf(checked, first)) * BLOCK_BYTES, end), file.size() - TABLE_BYTES);
        return available > offset && isUntouched()
                ? file.resident(TABLE_BYTES + offset, (int) Math.min(length, available - offset))
                : null;
    }

    /** The open file, retained, if there is one. Never waits. */
    @Nullable
    MappedFile fileIfOpen() {
        MappedFile file = cache.openFiles.getIfPresent(this);
        return file != null && file.retain() ? file : null;
    }

    private long start(Source source, int first, int count) {
        var _ = retain();
        long blocks = run(first, count);
        fetches.add(new Fetch(blocks, cache.blockFetchers.submit(buffer -> {
            try {
                download(source, first, count, buffer.limit(count * BLOCK_BYTES));
            } finally {
                finish(blocks);
            }
        })));
        return blocks;
    }

    private void download(Source source, int first, int count, ByteBuffer buffer) {
        long unused = isDropped() ? -1 : reserve(buffer.limit());
        if (unused < 0) {
            return;
        }
        try {
            if (source.read((long) name.part() * BYTES + (long) first * BLOCK_BYTES, buffer)) {
                long taken = Space.onDisk(buffer.flip().limit()) + (stored == 0 ? TABLE_BYTES : 0);
                unused -= write(first, count, buffer) && label() ? taken : 0;
                cache.space.enqueue(this);
            }
        } finally {
            cache.space.charge(this, -unused);
        }
    }

    private void finish(long blocks) {
        boolean isUseless;
        synchronized (this) {
            fetches.removeIf(fetch -> fetch.blocks == blocks);
            isUseless = stored == 0 && fetches.isEmpty();
        }
        if (isUseless) {
            cache.drop(this);
        }
        releaseNow();
    }

    /** Maps the file again if it has grown into these blocks since it was opened. */
    private MappedFile openFile(int blocks) throws IOException {
        MappedFile file = fileIfOpen();
        if (file != null && file.size() >= TABLE_BYTES + Math.min(end, blocks * BLOCK_BYTES)) {
            return file;
        }
        if (file != null) {
            file.release();
        }
        file = MappedFile.open(pathToWrite());
        var _ = file.retain();
        cache.openFiles.put(this, file);
        return file;
    }

    /** A read from the disk may bring in neighbours too, so then every block that has left memory is in doubt. */
    private void check(MappedFile file, int first, int count) throws IOException {
        if (!isInMemory(file, first, count)) {
            long inMemory = 0;
            for (long left = checked; left != 0; left &= left - 1) {
                int block = Long.numberOfTrailingZeros(left);
                inMemory |= isInMemory(file, block, 1) ? run(block, 1) : 0;
            }
            markChecked(inMemory);
        }
        for (long left = run(first, count) & ~checked; left != 0; left &= left - 1) {
            check(file, Long.numberOfTrailingZeros(left));
        }
    }

    /** False for blocks that were written after the file was mapped. */
    private static boolean isInMemory(MappedFile file, int first, int count) {
        long from = TABLE_BYTES + (long) first * BLOCK_BYTES;
        long length = Math.min(file.size() - from, (long) count * BLOCK_BYTES);
        return length > 0 && file.resident(from, (int) length) != null;
    }

    private void check(MappedFile file, int block) throws IOException {
        ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES);
        readFully(file, (long) block * ENTRY_BYTES, entry);
        int length = Math.clamp(entry.getInt(0), 0, BLOCK_BYTES);
        CRC32C crc = name.checksumAt(block);
        ByteBuffer buffer = ByteBuffer.allocate(Math.min(length, CHECK_BUFFER_BYTES));
        for (int done = 0; done < length; done += buffer.limit()) {
            buffer.clear().limit(Math.min(buffer.capacity(), length - done));
            readFully(file, TABLE_BYTES + (long) block * BLOCK_BYTES + done, buffer);
            crc.update(buffer.flip());
        }
        if ((int) crc.getValue() != entry.getInt(Integer.BYTES)) {
            throw new IOException("it fails its checksum");
        }
        if (length < BLOCK_BYTES) {
            end = Math.min(end, block * BLOCK_BYTES + length);
        }
        markChecked(checked | run(block, 1));
    }

    private void markChecked(long blocks) {
        checked = blocks;
    }

    private void requireUntouched() throws IOException {
        if (!isUntouched()) {
            throw new IOException("it has been changed");
        }
    }

    private static void readFully(MappedFile file, long position, ByteBuffer target) throws IOException {
        file.read(position, target);
        if (target.hasRemaining()) {
            throw new IOException("it has been cut short");
        }
    }

    private long blocksBeforeEnd(int from, int to) {
        return blocks(from, Math.max(from + 1, Math.min(to, end)));
    }

    /** The blocks that hold the bytes from {@code from} up to {@code to}, which are at least one. */
    private static long blocks(int from, int to) {
        return run(from / BLOCK_BYTES, Math.ceilDiv(to, BLOCK_BYTES) - from / BLOCK_BYTES);
    }

    private static long run(int first, int count) {
        return -1L >>> (Long.SIZE - count) << first;
    }

    /** How many blocks of the set follow one another from {@code first} on. */
    private static int runOf(long blocks, int first) {
        return Long.numberOfTrailingZeros(~(blocks >>> first));
    }
}
