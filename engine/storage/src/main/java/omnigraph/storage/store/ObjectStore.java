package omnigraph.storage.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Immutable objects under keys such as {@code checkpoints/pages/x}. No part of a key is empty or starts with a dot.
 *
 * <p>A graph's remote store is behind a cache, which answers for ranges, readers and local files. So those are only for
 * keys that are never used for other bytes. Every other method asks the store itself.
 */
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

    /** {@link #putIfAbsent} for a finished scratch file. The store may take the file away; if not, the caller deletes it. */
    default boolean putFile(String key, Path file) {
        byte[] buffer = new byte[256 << 10];
        try (InputStream in = Files.newInputStream(file);
                Writer writer = create(key)) {
            for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                writer.write(ByteBuffer.wrap(buffer, 0, count));
            }
            return writer.commit();
        } catch (IOException e) {
            throw Failures.failed("read", file, e);
        }
    }

    /** The object as a file. CORRUPT if it is missing. A remote store has files only behind a cache. */
    default LocalFile localFile(String key) {
        throw new UnsupportedOperationException("this store has no local files");
    }

    /** A reader that fetches only what it needs. Null unless the store is behind a cache. Does no I/O. */
    default @Nullable ObjectReader reader(String key) {
        return null;
    }

    /** Drops any cached copy of the object, which has turned out to be damaged. */
    default void forget(String key) {}

    /** Drops all cached copies, so that whatever is read next comes from the store itself. */
    default void forgetAll() {}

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
