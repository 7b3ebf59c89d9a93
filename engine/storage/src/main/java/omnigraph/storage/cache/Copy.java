package omnigraph.storage.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import omnigraph.storage.store.Shared;
import org.jspecify.annotations.Nullable;

/** One file of the cache. Its name says what it holds, so a process learns what it inherits from a listing. */
abstract sealed class Copy extends Shared permits Extent, WholeCopy {
    private static final int MOST_USES = 4;

    final DiskCache cache;
    final Name name;

    /** What it counts for. Guarded by the {@link Space}. */
    long bytes;

    /** Roughly: increments may be lost. */
    private int uses;

    private volatile boolean dropped;
    private volatile @Nullable Path path;
    private volatile @Nullable FileTime stamp;

    Copy(DiskCache cache, Name name) {
        this.cache = cache;
        this.name = name;
    }

    /** Null for a file that was never finished. */
    static @Nullable Copy inherit(DiskCache cache, Path path, BasicFileAttributes found) {
        String[] fields = path.getFileName().toString().split("_", -1);
        if (fields.length != 5 || !found.isRegularFile()) {
            return null;
        }
        try {
            var name = new Name(UUID.fromString(fields[0]), UUID.fromString(fields[1]), Integer.parseInt(fields[2]));
            long content = Long.parseUnsignedLong(fields[3], 16);
            Copy copy = name.part() == Name.WHOLE
                    ? new WholeCopy(cache, name, (int) content)
                    : new Extent(cache, name, content);
            copy.path = path;
            copy.stamp = found.lastModifiedTime();
            return copy;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    /** The space that an inherited file of this length takes. */
    long spaceFor(long length) {
        return length;
    }

    /** Null until there is a file. */
    final @Nullable Path path() {
        return path;
    }

    /** Where to write. A new file's name is one that no process inherits. */
    final Path pathToWrite() throws IOException {
        Path known = path;
        if (known == null) {
            known = cache.folder().resolve(UUID.randomUUID().toString());
            path = known;
        }
        return known;
    }

    /** Names the file after what it now holds. The last field tells it from a dropped copy that is still in use. */
    final void label(long content) throws IOException {
        Path from = pathToWrite();
        Path to = from.resolveSibling(name + "_" + Long.toHexString(content) + "_"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        path = Files.move(from, to);
    }

    /** Dates the file a little back, so that a write by anyone else changes its time, however coarse the clock. */
    final void stamp() throws IOException {
        long seconds = TimeUnit.MILLISECONDS.toSeconds(System.currentTimeMillis());
        FileTime time = FileTime.from(seconds - seconds % 2 - 2, TimeUnit.SECONDS);
        Files.setLastModifiedTime(pathToWrite(), time);
        stamp = time;
    }

    /** Whether the file is as this process found or left it. */
    final boolean isUntouched() {
        try {
            Path known = path;
            return known != null && Files.getLastModifiedTime(known).equals(stamp);
        } catch (IOException _) {
            return false;
        }
    }

    final void noteUse() {
        if (uses < MOST_USES) {
            uses++;
        }
    }

    /** Each use but the first saves a copy from one eviction. */
    final boolean spendUse() {
        if (uses <= 1) {
            return false;
        }
        uses--;
        return true;
    }

    final boolean isDropped() {
        return dropped;
    }

    final void markDropped() {
        dropped = true;
    }

    /** Never waits. */
    final void release() {
        if (releaseWasLast()) {
            ForkJoinPool.commonPool().execute(() -> cache.destroy(this));
        }
    }

    /** For a caller that may wait for the disk. */
    final void releaseNow() {
        if (releaseWasLast()) {
            cache.destroy(this);
        }
    }
}
