package omnigraph.storage.log;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.DiskFile;
import org.jspecify.annotations.Nullable;

/**
 * The right to change a log, among threads and processes. Closing any descriptor of a file drops the process's lock on
 * it, so all handles in a JVM share one.
 */
final class WriterLock implements Closeable {
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);
    private static final Duration FIRST_PAUSE = Duration.ofNanos(20_000);
    private static final Duration MAX_PAUSE = Duration.ofMillis(1);

    private static final int TURN_BYTE = 0;
    private static final int FENCE_BYTE = 1;
    private static final int PRESENCE_BYTE = 2;

    /** By the file's identity, since many paths can lead to one file. */
    private static final Map<Object, WriterLock> OPEN = new HashMap<>();

    private final Object identity;
    private final Path path;
    private final DiskFile file;
    private final ReentrantLock threads = new ReentrantLock(true);
    private int handles;

    /** Shared by all processes that have the log open. Only the holder of the turn touches it, so none is in the way. */
    private @Nullable FileLock presence;

    private WriterLock(Object identity, Path path) throws IOException {
        this.identity = identity;
        this.path = path;
        this.file = DiskFile.open(path, READ, WRITE);
    }

    static WriterLock open(Path path) throws IOException {
        synchronized (OPEN) {
            try {
                Files.createFile(path);
            } catch (FileAlreadyExistsException _) {
                // The usual case, and it opened no descriptor.
            }
            Object identity = identityOf(path);
            WriterLock lock = OPEN.get(identity);
            if (lock == null) {
                lock = new WriterLock(identity, path);
                OPEN.put(identity, lock);
            }
            lock.handles++;
            return lock;
        }
    }

    /** An open file outlives its name, so without this a deleted log would go on taking entries. */
    void checkInPlace() throws IOException {
        if (!identity.equals(identityOf(path))) {
            throw new FileSystemException(path.toString(), null, "it was replaced while the graph was open");
        }
    }

    private static Object identityOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    /** Waits for the lock, unless this thread has it. Closing the result releases it. */
    Closeable acquire() throws IOException {
        if (threads.isHeldByCurrentThread()) {
            return () -> {};
        }
        threads.lock();
        try {
            FileLock held = awaitOtherProcesses();
            return () -> {
                try {
                    held.release();
                } finally {
                    threads.unlock();
                }
            };
        } catch (IOException | RuntimeException e) {
            threads.unlock();
            throw e;
        }
    }

    /** The file's second lock, which belongs to {@link Fence}. Null if any handle, here or elsewhere, is in the way. */
    @Nullable
    FileLock tryFence(boolean shared) throws IOException {
        try {
            return file.tryLock(FENCE_BYTE, shared);
        } catch (OverlappingFileLockException _) {
            return null;
        }
    }

    /** Needs the turn. It lasts until this process closes its last handle. */
    void showPresence() throws IOException {
        if (presence == null) {
            presence = file.tryLock(PRESENCE_BYTE, true);
        }
    }

    /** Needs the turn. */
    boolean isOpenElsewhere() throws IOException {
        synchronized (OPEN) {
            if (handles > 1) {
                return true;
            }
        }
        try (FileLock _ = presence) {
            presence = null;
        }
        try (FileLock alone = file.tryLock(PRESENCE_BYTE, false)) {
            return alone == null;
        } finally {
            showPresence();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--handles == 0) {
                OPEN.remove(identity);
                file.close();
            }
        }
    }

    /** Polls: a blocking wait has no deadline, and the kernel calls two processes with two graphs a deadlock. */
    private FileLock awaitOtherProcesses() throws IOException {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE.toNanos(); ; pause = Math.min(2 * pause, MAX_PAUSE.toNanos())) {
            FileLock held = file.tryLock(TURN_BYTE, false);
            if (held != null) {
                return held;
            }
            if (System.nanoTime() - start > MAX_WAIT.toNanos()) {
                throw new GraphException(
                        ErrorCode.UNAVAILABLE,
                        "another process has held %s for %d s".formatted(path, MAX_WAIT.toSeconds()));
            }
            LockSupport.parkNanos(pause);
        }
    }
}
