package omnigraph.storage.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileLock;
import org.jspecify.annotations.Nullable;

/**
 * One handle's claim to be a log's only writer. It is a file lock, so it ends with its process. A flag beside the tip
 * spares the other handles a system call while nobody has made the claim.
 */
final class Fence implements Closeable {
    private final WriterLock lock;
    private final Tip tip;
    private volatile @Nullable FileLock held;

    Fence(WriterLock lock, Tip tip) {
        this.lock = lock;
        this.tip = tip;
    }

    /** False if another handle has it. */
    boolean take() throws IOException {
        if (held != null) {
            return true;
        }
        synchronized (lock) {
            while (held == null) {
                FileLock taken = lock.tryFence(false);
                if (taken != null) {
                    tip.setFenced(true);
                    held = taken;
                } else if (!isFree()) {
                    return false;
                }
                // Otherwise a rival was only looking.
            }
            return true;
        }
    }

    boolean isAnothers() throws IOException {
        if (held != null || !tip.isFenced()) {
            return false;
        }
        synchronized (lock) {
            return held == null && !isFree();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (lock) {
            try (FileLock _ = held) {
                held = null;
            }
        }
    }

    private boolean isFree() throws IOException {
        try (FileLock look = lock.tryFence(true)) {
            if (look != null) {
                tip.setFenced(false);
            }
            return look != null;
        }
    }
}
