package omnigraph.storage.cache;

import com.github.benmanes.caffeine.cache.Cache;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.CacheFolder;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.MappedFile;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.Scratch;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A bounded folder of copies, shared by any number of stores and threads. */
public final class DiskCache implements AutoCloseable {
    public static final String SIZE_VARIABLE = "OMNIGRAPH_DISK_CACHE_BYTES";

    private static final long DEFAULT_BYTES = 10L << 30;
    private static final Duration WARNING_PERIOD = Duration.ofMinutes(1);
    private static volatile @Nullable DiskCache ofProcess;

    // Apart, so that no Blob waits behind the parts of a large table.
    final Fetchers blockFetchers = new Fetchers("fetch", 32);
    final Fetchers fileFetchers = new Fetchers("fetch-file", 16);
    final Cache<Copy, MappedFile> openFiles = MappedFile.keptOpen(MappedFile.MAX_KEPT_OPEN);
    final Space space = new Space();
    /** The bytes of copies whose objects are still being written. */
    final AtomicLong pendingBytes = new AtomicLong();

    final LongAdder hits = new LongAdder();
    final LongAdder misses = new LongAdder();
    private final LongAdder evictions = new LongAdder();
    private final Map<Name, Copy> copies = new ConcurrentHashMap<>();
    private final Slot slot;
    private final long capacity;
    private volatile long warnedAtMillis;

    /** A hit or a miss is one range or one file that was asked for. */
    public record Usage(long bytes, long capacity, long hits, long misses, long evictions) {}

    private DiskCache(Slot slot, OptionalLong chosenBytes) throws IOException {
        this.slot = slot;
        inherit();
        long room = Files.getFileStore(slot.copies()).getUsableSpace() + space.used();
        capacity = chosenBytes.orElse(Math.min(DEFAULT_BYTES, room / 2));
        trim(null);
    }

    /** The one that the environment describes, which is opened when it is first needed. */
    public static synchronized DiskCache ofProcess() {
        DiskCache cache = ofProcess;
        if (cache == null) {
            cache = open(System.getenv());
            ofProcess = cache;
        }
        return cache;
    }

    /** That of {@link #ofProcess}, or null if nothing has needed it. */
    public static @Nullable Usage usageOfProcess() {
        DiskCache cache = ofProcess;
        return cache == null ? null : cache.usage();
    }

    public static DiskCache open(Path folder, long bytes) {
        return open(folder, OptionalLong.of(bytes));
    }

    static DiskCache open(Map<String, String> environment) {
        String size = environment.getOrDefault(SIZE_VARIABLE, "").strip();
        if (!size.matches("[0-9]{0,17}")) {
            throw GraphException.invalidInput(
                    "%s must be a whole number of bytes, with no unit, but is '%s'".formatted(SIZE_VARIABLE, size));
        }
        return open(
                CacheFolder.of(environment),
                size.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(size)));
    }

    private static DiskCache open(Path folder, OptionalLong bytes) {
        try {
            Slot slot = Slot.claim(folder);
            try {
                return new DiskCache(slot, bytes);
            } catch (IOException e) {
                slot.close();
                throw e;
            }
        } catch (IOException e) {
            throw new GraphException(
                    ErrorCode.STORAGE_FAILED,
                    "cannot keep a disk cache in %s; set %s to a private folder: %s"
                            .formatted(folder, CacheFolder.VARIABLE, e),
                    e);
        }
    }

    /** The store, with its ranges and files read through this cache. {@code location} tells it from other stores. */
    public ObjectStore over(ObjectStore remote, String location) {
        return new CachedStore(this, remote, Name.digest(location));
    }

    /** A folder for the temporary files of one graph. They do not count toward the capacity. */
    public Path scratch(String location) {
        return slot.scratch().resolve(Name.digest(location).toString());
    }

    public Usage usage() {
        return new Usage(space.used(), capacity, hits.sum(), misses.sum(), evictions.sum());
    }

    /** Waits for read-ahead, and leaves the copies to whoever opens the folder next. Nothing may be using them. */
    @Override
    public void close() throws IOException {
        blockFetchers.close();
        fileFetchers.close();
        openFiles.invalidateAll();
        slot.close();
    }

    long capacity() {
        return capacity;
    }

    Path folder() throws IOException {
        return slot.create(slot.copies());
    }

    /** A copy that stays until it is released, or null if there is none. Never waits. */
    @Nullable
    Copy use(Name name) {
        Copy copy = copies.get(name);
        return copy != null && !copy.isDropped() && copy.retain() ? copy : null;
    }

    /** The same, but makes an empty one if need be. */
    Copy useOrMake(Name name, Function<Name, Copy> make) {
        Copy known = use(name);
        return known != null
                ? known
                : copies.compute(name, (_, old) -> {
                    if (old != null && !old.isDropped() && old.retain()) {
                        return old;
                    }
                    Copy made = make.apply(name);
                    var _ = made.retain();
                    return made;
                });
    }

    /** Takes over the first reference to a finished copy. */
    void publish(Copy copy) {
        Copy replaced = copies.put(copy.name, copy);
        space.enqueue(copy);
        if (replaced != null) {
            drop(replaced);
        }
    }

    /** Makes room for more bytes of a copy. False if copies that are in use leave none. */
    boolean reserve(Copy copy, long bytes) {
        while (!space.tryCharge(copy, bytes, capacity)) {
            if (bytes > capacity || !evict(capacity - bytes, null)) {
                return space.tryCharge(copy, bytes, capacity);
            }
        }
        return true;
    }

    void trim(@Nullable Copy spared) {
        var _ = evict(capacity, spared);
    }

    /** Nobody finds the copy any more. Its file goes with its last user. */
    void drop(Copy copy) {
        if (space.drop(copy)) {
            copies.remove(copy.name, copy);
            copy.releaseNow();
        }
    }

    void dropIf(Predicate<Name> unwanted) {
        copies.values().stream().filter(copy -> unwanted.test(copy.name)).forEach(this::drop);
    }

    /** The disk has failed a copy, or someone has changed it. If the disk is full, this also frees what it can. */
    void reject(Copy copy, Exception why) {
        long now = System.currentTimeMillis();
        if (now - warnedAtMillis > WARNING_PERIOD.toMillis()) {
            warnedAtMillis = now;
            LoggerFactory.getLogger(DiskCache.class)
                    .warn("Dropped a file of the disk cache in {}: {}", slot.copies(), why.toString());
        }
        drop(copy);
        if (Failures.isOutOfSpace(why)) {
            var _ = evict(copy instanceof WholeCopy ? 0 : space.used() / 2, null);
        }
    }

    /** For a copy whose last reference is gone. */
    void destroy(Copy copy) {
        copies.remove(copy.name, copy);
        openFiles.invalidate(copy);
        Path path = copy.path();
        try {
            if (path != null) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(DiskCache.class).warn("Could not delete {}", path, e);
        }
        space.free(copy);
    }

    private boolean evict(long target, @Nullable Copy spared) {
        List<Copy> victims = space.evict(target, spared);
        victims.forEach(this::destroy);
        evictions.add(victims.size());
        return !victims.isEmpty();
    }

    private void inherit() throws IOException {
        List<Map.Entry<FileTime, Copy>> inherited = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(slot.copies())) {
            for (Path path : files) {
                var found = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                Copy copy = Copy.inherit(this, path, found);
                if (copy == null) {
                    new Scratch(path).close();
                } else {
                    space.charge(copy, Space.onDisk(copy.spaceFor(found.size())));
                    inherited.add(Map.entry(found.lastModifiedTime(), copy));
                }
            }
        }
        inherited.sort(Map.Entry.comparingByKey());
        inherited.forEach(entry -> publish(entry.getValue()));
    }
}
