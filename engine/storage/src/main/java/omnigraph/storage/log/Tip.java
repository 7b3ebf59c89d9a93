package omnigraph.storage.log;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The last entry that any process acknowledged or served, in memory that they all share. It is never synced: a power
 * loss ends every process that relied on it, and the next to open the log sets it right.
 */
final class Tip {
    private static final VarHandle COUNTER = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();

    private static final long FENCED = Long.BYTES;

    private final MemorySegment shared;

    private Tip(MemorySegment shared) {
        this.shared = shared;
    }

    /** The collector ends the mapping, so that no reader can ever touch one that is gone. */
    static Tip map(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            return new Tip(file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 2 * Long.BYTES, Arena.ofAuto()));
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
