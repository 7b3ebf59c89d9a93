package omnigraph.graph.table;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.KeyCursor;
import omnigraph.graph.index.KeyTree;
import omnigraph.graph.table.OfFiles.Kind;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.store.Format;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The {@link KeyTree} of one data file by some columns. That of a large file is an object, stored along with the file.
 * No commit names it, so one that is missing or damaged is simply built again.
 */
final class StoredKeys {
    /** Reading all of a smaller file costs less than storing its trees. */
    private static final int MIN_ROWS = 4096;

    private static final int PROBE_BYTES = 4 << 10;
    private static final int SWEEP_BYTES = 64 << 10;

    private final DataFiles files;
    private final EntityType type;
    private final SharedFile file;
    private final List<Property> columns;

    StoredKeys(DataFiles files, EntityType type, SharedFile file, List<Property> columns) {
        this.files = files;
        this.type = type;
        this.file = file.untracked();
        this.columns = columns;
    }

    static boolean existFor(DataFile file) {
        return file.rows() >= MIN_ROWS;
    }

    /** For one search. The pages that it reads are cached. */
    KeyCursor probe() {
        return KeyCursor.open(offset -> files.cache()
                .get(
                        new OfFiles<ByteBuffer>(Kind.TREE_PAGE, offset, columns, file.serial()) {
                            @Override
                            public ByteBuffer compute() {
                                ByteBuffer body = new Window(PROBE_BYTES).at(offset);
                                return ByteBuffer.allocate(body.limit()).put(body);
                            }

                            @Override
                            public long bytes(ByteBuffer value) {
                                return value.capacity();
                            }
                        },
                        Blocking.ALLOWED));
    }

    /** For a pass over many keys. It reads ahead, and leaves nothing in the cache. */
    KeyCursor sweep() {
        return KeyCursor.open(new Window(SWEEP_BYTES));
    }

    void store(byte[] tree) {
        // Whoever else has stored it stored the same bytes.
        files.objects().putIfAbsent(key(), tree);
    }

    void discard() {
        files.objects().delete(key());
    }

    /** Whether the stored tree was as it should be. */
    boolean check(boolean rebuild) {
        byte[] tree = KeyTree.of(files.borrow(type, file, columns));
        boolean isRight = Arrays.equals(tree, files.objects().get(key()));
        if (!isRight && rebuild) {
            discard();
            store(tree);
        }
        return isRight;
    }

    private String key() {
        return columns.stream()
                .map(column -> Integer.toString(column.id()))
                .collect(joining("-", DataFiles.KEY_TREES + file.data().name() + "-", ""));
    }

    private byte[] built() {
        return files.cache()
                .get(
                        new OfFiles<byte[]>(Kind.TREE, columns, file.serial()) {
                            @Override
                            public byte[] compute() {
                                byte[] tree = KeyTree.of(files.borrow(type, file, columns));
                                if (existFor(file.data())) {
                                    replace(tree);
                                }
                                return tree;
                            }

                            @Override
                            public long bytes(byte[] value) {
                                return value.length;
                            }
                        },
                        Blocking.ALLOWED);
    }

    private void replace(byte[] tree) {
        try {
            discard();
            store(tree);
        } catch (GraphException failure) {
            LoggerFactory.getLogger(StoredKeys.class)
                    .warn("Could not store {}; it will be built again when needed", key(), failure);
        }
    }

    /** A stretch of the tree's bytes, which moves to wherever a page is wanted. */
    private final class Window implements KeyCursor.Pages {
        private final int readBytes;
        private byte[] bytes = {};
        private int start;

        Window(int readBytes) {
            this.readBytes = readBytes;
        }

        @Override
        public ByteBuffer at(int offset) {
            ByteBuffer page = held(offset);
            if (page == null && existFor(file.data())) {
                page = read(offset);
            }
            if (page == null) {
                bytes = built();
                start = 0;
                page = ByteBuffer.wrap(bytes).slice(offset, (int) claimedSize(offset));
            }
            return KeyTree.PAGE.body(page, this);
        }

        @Override
        public String toString() {
            return key();
        }

        private @Nullable ByteBuffer read(int offset) {
            move(offset, readBytes);
            long size = claimedSize(offset);
            if (size > bytes.length && size < Integer.MAX_VALUE) {
                move(offset, (int) size);
            }
            return held(offset);
        }

        private void move(int offset, int length) {
            byte[] read = files.objects().get(key(), offset, length);
            bytes = read == null ? new byte[0] : read;
            start = offset;
        }

        /** The page, if it lies in the window whole and intact. */
        private @Nullable ByteBuffer held(int offset) {
            long size = claimedSize(offset);
            if (size < 0 || offset - start + size > bytes.length) {
                return null;
            }
            ByteBuffer page = ByteBuffer.wrap(bytes).slice(offset - start, (int) size);
            return KeyTree.PAGE.isIntact(page) ? page : null;
        }

        private long claimedSize(int offset) {
            int at = offset - start;
            return at < 0 || at > bytes.length - Format.HEADER_BYTES
                    ? -1
                    : KeyTree.PAGE.claimedSize(ByteBuffer.wrap(bytes).slice(at, Format.HEADER_BYTES));
        }
    }
}
