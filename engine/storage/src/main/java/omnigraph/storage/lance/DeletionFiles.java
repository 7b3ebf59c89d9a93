package omnigraph.storage.lance;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A table's deletion files. Lance's format for them is a portable Roaring bitmap, so they need no native code. */
final class DeletionFiles {
    private final ObjectStore store;
    private final String table;

    DeletionFiles(ObjectStore store, String table) {
        this.store = store;
        this.table = table;
    }

    /** The fragment for a part, which writes a deletion file unless that of {@code before} will do. */
    Fragment fragment(int id, Part part, @Nullable Fragment before) {
        RoaringBitmap deleted = part.deleted();
        if (deleted.isEmpty()) {
            return new Fragment(part.file(), 0, id, 0, 0);
        }
        if (Integer.compareUnsigned(deleted.last(), part.file().rows()) >= 0) {
            throw new IllegalArgumentException(part.file().name() + " has no row " + deleted.last());
        }
        if (before != null
                && before.id() == id
                && before.deletedRows() == deleted.getCardinality()
                && read(before).equals(deleted)) {
            return before;
        }
        RoaringBitmap compact = deleted.clone();
        compact.runOptimize();
        byte[] bytes = new byte[compact.serializedSizeInBytes()];
        compact.serialize(ByteBuffer.wrap(bytes));
        Fragment fragment;
        do {
            long deletionId = UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE;
            fragment = new Fragment(part.file(), deleted.getCardinality(), id, deletionId, checksum(bytes));
        } while (!store.putIfAbsent(key(fragment), bytes));
        return fragment;
    }

    RoaringBitmap read(Fragment fragment) {
        RoaringBitmap deleted = new RoaringBitmap();
        if (fragment.deletedRows() == 0) {
            return deleted;
        }
        String key = key(fragment);
        byte[] bytes = store.get(key, 0, Integer.MAX_VALUE);
        if (bytes == null || checksum(bytes) != fragment.deletionChecksum()) {
            store.forget(key);
            throw Failures.corrupt(key, bytes == null ? "it is missing" : "it fails its checksum");
        }
        try {
            deleted.deserialize(ByteBuffer.wrap(bytes));
        } catch (IOException e) {
            throw Failures.failed("read", key, e);
        }
        return deleted;
    }

    void discard(Fragment fragment) {
        if (fragment.deletedRows() > 0) {
            store.delete(key(fragment));
        }
    }

    String key(Fragment fragment) {
        return table + "/_deletions/" + fragment.id() + "-" + Manifests.ANCHOR + "-" + fragment.deletionId() + ".bin";
    }

    private static int checksum(byte[] bytes) {
        return Format.checksum(ByteBuffer.wrap(bytes));
    }
}
