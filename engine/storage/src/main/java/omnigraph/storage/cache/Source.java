package omnigraph.storage.cache;

import java.nio.ByteBuffer;
import omnigraph.storage.store.ObjectStore;

/** One object in its remote store, and the name of its whole copy. */
record Source(ObjectStore store, String key, Name name) {

    /** Fills the buffer, unless the object ends first. False if there is no such object. */
    boolean read(long position, ByteBuffer target) {
        return store.read(key, position, target);
    }

    Name extentAt(long position) {
        return new Name(name.root(), name.object(), Math.toIntExact(position / Extent.BYTES));
    }
}
