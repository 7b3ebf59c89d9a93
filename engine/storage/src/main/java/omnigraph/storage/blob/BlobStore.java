package omnigraph.storage.blob;

import com.github.benmanes.caffeine.cache.Cache;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.LocalFile;
import omnigraph.storage.store.MappedFile;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStore.Item;
import org.jspecify.annotations.Nullable;

/** The Blob objects of one graph. Safe for any number of threads. */
public final class BlobStore implements AutoCloseable {
    /** An object's key is this and its name. */
    public static final String FOLDER = "blobs/";

    private static final long PACK_ROLL_BYTES = 256L << 20;

    private final ObjectStore store;
    private final Supplier<Runnable> holdOffCleanup;
    private final long packRollBytes;
    /** By name, the objects that are local files. */
    private final Cache<String, MappedFile> files;

    private final LongAdder leases = new LongAdder();
    private final Runnable endLease = leases::decrement;

    /**
     * An open file outlasts its deletion, but a remote object does not. So a reader of one calls {@code
     * holdOffCleanup}, and runs the result when it is done. Neither may wait.
     */
    public BlobStore(ObjectStore store, Supplier<Runnable> holdOffCleanup) {
        this(store, holdOffCleanup, MappedFile.MAX_KEPT_OPEN, PACK_ROLL_BYTES);
    }

    BlobStore(ObjectStore store, Supplier<Runnable> holdOffCleanup, int maxOpenFiles, long packRollBytes) {
        this.store = store;
        this.holdOffCleanup = holdOffCleanup;
        this.packRollBytes = packRollBytes;
        this.files = MappedFile.keptOpen(maxOpenFiles);
    }

    /** One value in an object of its own. Does no I/O. */
    public BlobUpload newUpload() {
        return new BlobUpload(newPack());
    }

    /** The values of one write, which share objects. Does no I/O. */
    public BlobPack newPack() {
        return new BlobPack(store, packRollBytes);
    }

    /**
     * A reader that expects to read the whole value. An object that is missing, or too short to hold the value, is
     * CORRUPT: here if it is a local file, and otherwise when the bytes are wanted.
     */
    public BlobReader open(BlobValue.Managed value) {
        BlobReader reader = openIfCached(value);
        while (reader == null) {
            reader = lease(files.get(value.object(), this::map), value);
        }
        return reader;
    }

    /** Never waits: null if the value's object is a local file that is not open yet. */
    public @Nullable BlobReader openIfCached(BlobValue.Managed value) {
        MappedFile file = files.getIfPresent(value.object());
        if (file != null) {
            return lease(file, value);
        }
        ObjectReader remote = store.reader(BlobObjects.key(value.object()));
        if (remote == null) {
            return null;
        }
        Runnable allowCleanup = holdOffCleanup.get();
        leases.increment();
        return new BlobReader(this, remote, value, () -> {
                    allowCleanup.run();
                    endLease.run();
                })
                .expect(0, value.length());
    }

    /** Reads from {@code offset} in the value until {@code target} is full or the value ends. */
    public void read(BlobValue.Managed value, long offset, ByteBuffer target) {
        try (BlobReader reader = open(value)) {
            reader.expect(offset, Math.min(value.length(), offset + target.remaining()))
                    .read(offset, target);
        }
    }

    /** The length of all the values in each of these objects, named or not. One listing tells them all. */
    public Map<String, Long> bytesIn(Set<String> objects) {
        Map<String, Long> bytes = new HashMap<>();
        for (Item item : objects.isEmpty() ? List.<Item>of() : store.inventory(FOLDER)) {
            String object = item.key().substring(FOLDER.length());
            if (objects.contains(object)) {
                bytes.put(object, item.bytes() - Format.OVERHEAD_BYTES);
            }
        }
        for (String object : objects) {
            if (!bytes.containsKey(object)) {
                throw Failures.missing(BlobObjects.key(object));
            }
        }
        return bytes;
    }

    /** How many readers are open. */
    public long leases() {
        return leases.sum();
    }

    public boolean hasOpenObjects() {
        return files.estimatedSize() > 0;
    }

    /** A deleted file keeps its space while it is open. Each is closed once its readers are done. */
    public void closeObjects() {
        files.invalidateAll();
    }

    /** Open readers go on working. */
    @Override
    public void close() {
        closeObjects();
    }

    /** Whoever restores the object should not have to restart the process too. */
    GraphException truncated(BlobValue.Managed value) {
        String key = BlobObjects.key(value.object());
        files.invalidate(value.object());
        store.forget(key);
        return Failures.corrupt(key, "it ends before a Blob that it should hold");
    }

    private MappedFile map(String name) {
        try (LocalFile file = store.localFile(BlobObjects.key(name))) {
            BlobObjects.checkHeader(store, name);
            return MappedFile.open(file.path());
        }
    }

    /** Null if the file has just been closed. */
    private @Nullable BlobReader lease(MappedFile file, BlobValue.Managed value) {
        if (value.length() > file.size() - value.offset()) {
            throw truncated(value);
        }
        if (!file.retain()) {
            return null;
        }
        leases.increment();
        return new BlobReader(this, new MappedObject(file), value, endLease);
    }
}
