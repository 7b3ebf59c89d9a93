package omnigraph.storage.blob;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** The Blob objects of one graph. Safe for any number of threads. */
public final class BlobStore implements AutoCloseable {
    /** An object's key is this and its name. */
    public static final String FOLDER = "blobs/";

    /** Each costs two file descriptors and a mapping. Readers keep theirs open beyond this. */
    private static final int MAX_CACHED_OBJECTS = 2048;

    private static final long PACK_ROLL_BYTES = 256L << 20;

    private final ObjectStore store;
    private final long packRollBytes;
    private final LoadingCache<String, OpenObject> cache;
    private final LongAdder leases = new LongAdder();

    public BlobStore(ObjectStore store) {
        this(store, MAX_CACHED_OBJECTS, PACK_ROLL_BYTES);
    }

    BlobStore(ObjectStore store, int maxCachedObjects, long packRollBytes) {
        this.store = store;
        this.packRollBytes = packRollBytes;
        this.cache = Caffeine.newBuilder()
                .maximumSize(maxCachedObjects)
                // The cache's upkeep is cheaper than waking another thread for it, and never waits for its lock.
                .executor(Runnable::run)
                .<String, OpenObject>removalListener((_, object, _) -> {
                    if (object != null) {
                        object.release();
                    }
                })
                .build(name -> OpenObject.open(store, name));
    }

    /** One value in an object of its own. Does no I/O. */
    public BlobUpload newUpload() {
        return new BlobUpload(newPack());
    }

    /** The values of one write, which share objects. Does no I/O. */
    public BlobPack newPack() {
        return new BlobPack(store, packRollBytes);
    }

    /** CORRUPT if the object is missing, or too short to hold the value. */
    public BlobReader open(BlobValue.Managed value) {
        OpenObject object;
        do {
            object = cache.get(value.object());
        } while (!object.retain());
        return reader(object, value);
    }

    /** Never waits: null unless the value's object is open already. */
    public @Nullable BlobReader openIfCached(BlobValue.Managed value) {
        OpenObject object = cache.getIfPresent(value.object());
        return object != null && object.retain() ? reader(object, value) : null;
    }

    /** Reads from {@code offset} in the value until {@code target} is full or the value ends. */
    public void read(BlobValue.Managed value, long offset, ByteBuffer target) {
        try (BlobReader reader = open(value)) {
            reader.read(offset, target);
        }
    }

    /** The length of all the values in an object, named or not. */
    public long bytesIn(String object) {
        Path file = store.localFile(BlobObjects.key(object));
        try {
            return Files.size(file) - Format.OVERHEAD_BYTES;
        } catch (IOException e) {
            throw Failures.failed("read", file, e);
        }
    }

    /** How many readers are open. */
    public long leases() {
        return leases.sum();
    }

    public boolean hasOpenObjects() {
        return cache.estimatedSize() > 0;
    }

    /** A deleted file keeps its space while it is open. Each is closed once its readers are done. */
    public void closeObjects() {
        cache.invalidateAll();
    }

    /** Open readers go on working. */
    @Override
    public void close() {
        closeObjects();
    }

    private BlobReader reader(OpenObject object, BlobValue.Managed value) {
        if (!object.holds(value)) {
            object.release();
            // Whoever restores the file should not have to restart the process too.
            cache.asMap().remove(value.object(), object);
            throw object.truncated();
        }
        return new BlobReader(object, value, leases);
    }
}
