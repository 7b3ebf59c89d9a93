package omnigraph.storage.blob;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/**
 * An object's file and its mapping, shared by count. The mapping serves only pages that are in memory. Everything else
 * is an ordinary read, where a failing disk or a shortened file is an error instead of a SIGBUS.
 */
final class OpenObject {
    private final Path path;
    private final DiskFile file;
    private final FileChannel channel;
    private final Arena arena;
    private final MemorySegment mapping;
    private final boolean residencyKnown;
    /** The cache's reference, and one for each reader. */
    private final AtomicInteger references = new AtomicInteger(1);

    private OpenObject(Path path, Arena arena) throws IOException {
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
    static OpenObject open(ObjectStore store, String name) {
        Path path = store.localFile(BlobObjects.key(name));
        BlobObjects.checkHeader(store, name);
        Arena arena = Arena.ofShared();
        try {
            return new OpenObject(path, arena);
        } catch (IOException e) {
            arena.close();
            throw Failures.failed("read", path, e);
        }
    }

    boolean holds(BlobValue.Managed value) {
        return value.length() <= mapping.byteSize() - value.offset();
    }

    /** Fills {@code target}. */
    void read(long position, ByteBuffer target) {
        try {
            file.read(target, position);
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
        if (target.hasRemaining()) {
            throw truncated();
        }
    }

    @Nullable
    Resident resident(long position, int length) {
        MemorySegment slice = mapping.asSlice(position, length);
        return residencyKnown && slice.isLoaded() ? new Resident(slice.asByteBuffer(), channel, position) : null;
    }

    GraphException truncated() {
        return Failures.corrupt(path, "it ends before a Blob that it should hold");
    }

    /** False if the last reference is gone. */
    boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    void release() {
        if (references.decrementAndGet() == 0) {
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
