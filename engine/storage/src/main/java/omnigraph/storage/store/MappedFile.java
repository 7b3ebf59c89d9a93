package omnigraph.storage.store;

import static java.nio.file.StandardOpenOption.READ;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * A file and its mapping, shared by count. The mapping serves only pages that are in memory. Everything else is an
 * ordinary read, where a failing disk or a shortened file is an error instead of a SIGBUS.
 */
public final class MappedFile extends Shared {
    /** Each costs two file descriptors and a mapping. Readers keep theirs open beyond this. */
    public static final int MAX_KEPT_OPEN = 2048;

    private final Path path;
    private final DiskFile file;
    private final FileChannel channel;
    private final Arena arena;
    private final MemorySegment mapping;
    private final boolean residencyKnown;

    private MappedFile(Path path, Arena arena) throws IOException {
        this.path = path;
        this.arena = arena;
        // To close a side channel, Linux's mincore calls every page resident in a file that the caller cannot write.
        this.residencyKnown = Files.isWritable(path);
        this.channel = FileChannel.open(path, READ);
        try {
            this.mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            this.file = DiskFile.open(path, READ);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // The last release closes the arena.
    public static MappedFile open(Path path) {
        Arena arena = Arena.ofShared();
        try {
            return new MappedFile(path, arena);
        } catch (IOException e) {
            arena.close();
            throw Failures.failed("read", path, e);
        }
    }

    /** A cache that owns the first reference to each of its files. */
    public static <K> Cache<K, MappedFile> keptOpen(int most) {
        return Caffeine.newBuilder()
                .maximumSize(most)
                // The cache's upkeep is cheaper than waking another thread for it, and never waits for its lock.
                .executor(Runnable::run)
                .<K, MappedFile>removalListener((_, file, _) -> {
                    if (file != null) {
                        file.release();
                    }
                })
                .build();
    }

    /** As it was when the file was opened. */
    public long size() {
        return mapping.byteSize();
    }

    /** Fills {@code target}, unless the file ends first. */
    public void read(long position, ByteBuffer target) {
        try {
            file.read(target, position);
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    /** Null unless all of these bytes are in memory. */
    public @Nullable Resident resident(long position, int length) {
        MemorySegment slice = mapping.asSlice(position, length);
        return residencyKnown && slice.isLoaded() ? new Resident(slice.asByteBuffer(), channel, position) : null;
    }

    /** Never waits. */
    public void release() {
        if (releaseWasLast()) {
            // Unmapping waits for every thread of the JVM, and the caller may be an event loop.
            ForkJoinPool.commonPool().execute(this::close);
        }
    }

    private void close() {
        try (file;
                channel) {
            arena.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
