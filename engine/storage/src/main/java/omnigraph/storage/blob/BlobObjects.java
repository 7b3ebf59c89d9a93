package omnigraph.storage.blob;

import com.github.f4b6a3.ulid.UlidCreator;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;

/** How Blob objects are named, and how they start: with an envelope whose body is empty. */
final class BlobObjects {
    private static final Format FORMAT = new Format("OGBL");

    private BlobObjects() {}

    /** A ULID, so that the name tells an object's age. */
    static String newName() {
        return UlidCreator.getUlid().toString();
    }

    static String key(String name) {
        return BlobStore.FOLDER + name;
    }

    static byte[] header() {
        return FORMAT.wrap();
    }

    static void checkHeader(ObjectStore store, String name) {
        byte[] header = store.get(key(name), 0, Format.OVERHEAD_BYTES);
        if (header == null) {
            throw Failures.missing(key(name));
        }
        FORMAT.unwrap(header, key(name));
    }
}
