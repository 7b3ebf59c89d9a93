package omnigraph.storage.cache;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** Counts the bytes of all copies, and picks those to evict: the oldest that is not in use and was not used again. */
final class Space {
    /** Bounds the heap that the copies take, and the listing with which a process starts. */
    private static final int MAX_FILES = 65_536;

    private static final int DISK_BLOCK_BYTES = 4096;

    private final SequencedSet<Copy> queue = new LinkedHashSet<>();
    private volatile long used;

    static long onDisk(long bytes) {
        return Math.ceilDiv(bytes, DISK_BLOCK_BYTES) * DISK_BLOCK_BYTES;
    }

    long used() {
        return used;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only reads go without the lock.
    synchronized void charge(Copy copy, long bytes) {
        copy.bytes += bytes;
        used += bytes;
    }

    /** Charges the copy only if all then fit in {@code capacity}. */
    synchronized boolean tryCharge(Copy copy, long bytes, long capacity) {
        boolean fits = used + bytes <= capacity;
        if (fits) {
            charge(copy, bytes);
        }
        return fits;
    }

    /** From now on the copy may be evicted. */
    synchronized void enqueue(Copy copy) {
        if (!copy.isDropped()) {
            queue.add(copy);
        }
    }

    synchronized void free(Copy copy) {
        queue.remove(copy);
        charge(copy, -copy.bytes);
    }

    /** Frees copies until the rest fit in {@code target} or are all in use. The caller deletes their files. */
    synchronized List<Copy> evict(long target, @Nullable Copy spared) {
        List<Copy> victims = new ArrayList<>();
        for (int inUse = 0; inUse < queue.size() && (used > target || queue.size() > MAX_FILES); ) {
            Copy oldest = queue.getFirst();
            if (oldest.spendUse()) {
                queue.addLast(oldest);
                inUse = 0;
            } else if (oldest != spared && !oldest.isDropped() && oldest.releaseIfUnused()) {
                oldest.markDropped();
                free(oldest);
                victims.add(oldest);
            } else {
                queue.addLast(oldest);
                inUse++;
            }
        }
        return victims;
    }

    /** False if the copy was dropped or evicted already, so that only one caller gives up the cache's reference. */
    synchronized boolean drop(Copy copy) {
        boolean wasKept = !copy.isDropped();
        copy.markDropped();
        return wasKept;
    }
}
