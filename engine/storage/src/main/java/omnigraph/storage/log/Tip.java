package omnigraph.storage.log;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.storage.store.Folders;

/**
 * The last entry that any process has synced, in memory that they all share. The count is never synced: a power
 * loss ends every process that relied on it, and the next to open the log sets it right.
 */
final class Tip {
    private static final VarHandle COUNTER = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();

    private static final long FENCED = Long.BYTES;
    private static final int BYTES = 2 * Long.BYTES;

    private final MemorySegment shared;

    private Tip(MemorySegment shared) {
        this.shared = shared;
    }

    /** The collector ends the mapping, so that no reader can ever touch one that is gone. */
    static Tip map(Path path) throws IOException {
        // Mapping would make a hole, and touching that on a full disk is a SIGBUS. An append overwrites no rival's
        // count.
        if (Files.notExists(path) || Files.size(path) < BYTES) {
            Files.write(path, new byte[BYTES], CREATE, APPEND);
            // So that opening the log after a power loss needs no space.
            Folders.sync(path);
        }
        try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
            return new Tip(file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, Arena.ofAuto()));
        }
    }

    long get() {
        return (long) COUNTER.getVolatile(shared, 0L);
    }

    void raise(long sequence) {
        long seen = get();
        while (seen < sequence && !(boolean) COUNTER.compareAndSet(shared, 0L, seen, sequence)) {
            seen = get();
        }
    }

    /** False only if no handle has the {@link Fence}. */
    boolean isFenced() {
        return (long) COUNTER.getVolatile(shared, FENCED) != 0;
    }

    void setFenced(boolean fenced) {
        COUNTER.setVolatile(shared, FENCED, fenced ? 1L : 0L);
    }

    /** Only for the holder of the file lock, who knows where the log ends. */
    void set(long sequence) {
        COUNTER.setVolatile(shared, 0L, sequence);
    }
}
