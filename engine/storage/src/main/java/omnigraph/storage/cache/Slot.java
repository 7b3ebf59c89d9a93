package omnigraph.storage.cache;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.storage.store.CacheFolder;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Scratch;
import org.jspecify.annotations.Nullable;

/** A numbered folder that one process has to itself, by a lock that ends with the process. */
final class Slot implements Closeable {
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    /** Closing any channel on a file drops its lock, so this JVM must not even try one that it holds. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final DiskFile lock;

    private Slot(Path folder, DiskFile lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** The first free one, with the copies that its last holder left. Later ones that have long been idle are emptied. */
    static Slot claim(Path cacheFolder) throws IOException {
        Path slots = CacheFolder.createPrivate(
                        CacheFolder.createPrivate(cacheFolder).resolve("objects"))
                .toRealPath();
        int number = 0;
        Slot mine = null;
        while (mine == null) {
            mine = tryClaim(slots.resolve(Integer.toString(number++)));
        }
        try {
            mine.prepare();
            while (Files.exists(slots.resolve(Integer.toString(number)))) {
                emptyIfAbandoned(slots.resolve(Integer.toString(number++)));
            }
            return mine;
        } catch (IOException e) {
            mine.close();
            throw e;
        }
    }

    Path copies() {
        return folder.resolve("copies");
    }

    Path scratch() {
        return folder.resolve("scratch");
    }

    /** Makes the folders again if someone has deleted them. */
    Path create(Path subfolder) throws IOException {
        return Files.isDirectory(subfolder) ? subfolder : CacheFolder.createPrivate(subfolder);
    }

    @Override
    public void close() throws IOException {
        try {
            lock.close();
        } finally {
            HELD.remove(folder);
        }
    }

    private void prepare() throws IOException {
        new Scratch(scratch()).close();
        Files.setLastModifiedTime(create(copies()), FileTime.from(Instant.now()));
    }

    private static @Nullable Slot tryClaim(Path folder) throws IOException {
        if (!HELD.add(folder)) {
            return null;
        }
        Slot claimed = null;
        DiskFile lock = null;
        try {
            lock = DiskFile.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE);
            claimed = lock.tryLock(0, false) == null ? null : new Slot(folder, lock);
            return claimed;
        } finally {
            if (claimed == null) {
                if (lock != null) {
                    lock.close();
                }
                HELD.remove(folder);
            }
        }
    }

    private static void emptyIfAbandoned(Path folder) throws IOException {
        try (Slot free = tryClaim(folder)) {
            if (free != null && Files.exists(free.copies())) {
                new Scratch(free.scratch()).close();
                Instant lastUsed = Files.getLastModifiedTime(free.copies()).toInstant();
                if (lastUsed.plus(ABANDONED_AFTER).isBefore(Instant.now())) {
                    new Scratch(free.copies()).close();
                }
            }
        }
    }
}
