package omnigraph.storage.store;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Immutable objects under keys such as {@code checkpoints/pages/x}. No part of a key is empty or starts with a dot. */
public interface ObjectStore {
    /** Under this prefix an {@link #inventory} shows the objects that are being written, or were until a crash. */
    String UNFINISHED = ".staging/";

    record Item(String key, long bytes) {}

    /** Touches the disk only when it is used. */
    static ObjectStore local(Path root) {
        return new LocalObjectStore(root);
    }

    /** The whole object, or null if there is none. */
    byte @Nullable [] get(String key);

    /** Up to {@code length} bytes, fewer if the object ends first, or null if there is no such object. */
    byte @Nullable [] get(String key, long offset, int length);

    /** Fills {@code target}, unless the object ends first. False if there is no such object. */
    boolean read(String key, long offset, ByteBuffer target);

    /** Empty if there is no such object. */
    OptionalLong size(String key);

    /**
     * False if the key is taken, in which case nothing changes. A failure of the class {@link FailureClass#UNKNOWN} may have created it; no other has.
     */
    default boolean putIfAbsent(String key, byte[] bytes) {
        try (Writer writer = create(key)) {
            writer.write(ByteBuffer.wrap(bytes));
            return writer.commit();
        }
    }

    /** Writes the object whether or not there is one. A reader sees all of the old bytes or all of the new. */
    void replace(String key, byte[] bytes);

    /** Starts an object of any size, which stays invisible until it is committed. */
    Writer create(String key);

    /** The keys that start with {@code prefix}, sorted. */
    default List<String> list(String prefix) {
        return list(prefix, "", Integer.MAX_VALUE);
    }

    /** The first {@code limit} of them that sort after {@code after}. Only S3 skips the earlier ones at no cost. */
    List<String> list(String prefix, String after, int limit);

    /** Does nothing if there is no such object. */
    void delete(String key);

    /** Everything stored under a prefix that is empty or ends in a slash, even under names that are not keys. */
    List<Item> inventory(String folder);

    /** Deletes items of an inventory in any order. A power loss may bring some back. */
    void sweep(List<Item> garbage);

    /** A file with the object's bytes, to be mapped or sent without copying. CORRUPT if the object is missing. */
    Path localFile(String key);

    /** An object being written, by one thread at a time. */
    interface Writer extends AutoCloseable {
        /** Appends all that remains of {@code bytes}. */
        void write(ByteBuffer bytes);

        /** Makes the object durable and visible. False if the key is taken, in which case nothing changes. */
        boolean commit();

        /** Drops whatever was not committed. */
        @Override
        void close();
    }
}
