package omnigraph.graph.index;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import omnigraph.compiler.type.Scalar;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.store.Format;

/**
 * Lays out the keys of a file's rows as an immutable B+ tree, which a {@link KeyCursor} reads a page at a time. The
 * same columns always give the same bytes, so a tree can be rebuilt under a cursor.
 *
 * <p>Every page is a list of keys in order, each with a number. In a leaf that is a row. Above, it is the offset of a
 * page, and the key is that page's last.
 */
public final class KeyTree {
    public static final Format PAGE = new Format("OGKP");

    /** A page ends with the first entry that takes it past this size. */
    public static final int PAGE_BYTES = 4000;

    private static final int PREFETCH_ROWS = 128;
    private static final int MAX_VARINT_BYTES = 5;
    private static final int HEADER_BYTES = Format.OVERHEAD_BYTES + 2 * Integer.BYTES;

    private final TextColumn keys;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final int[] places = new int[PREFETCH_ROWS];
    private byte[] page = new byte[2 * PAGE_BYTES];
    private int size;

    /** One level's entries: the row that has each one's key, and its number. */
    private record Level(IntArrayList rows, IntArrayList numbers) {}

    private KeyTree(TextColumn keys) {
        this.keys = keys;
    }

    /** Rows with a null in the key are left out. */
    public static byte[] of(List<Column> columns) {
        return new KeyTree(keysOf(columns)).build();
    }

    private static TextColumn keysOf(List<Column> columns) {
        if (columns.size() == 1 && columns.getFirst() instanceof TextColumn text) {
            return text;
        }
        int rows = columns.getFirst().size();
        TextColumn keys = (TextColumn) Column.of(Scalar.STRING, rows);
        for (int row = 0; row < rows; row++) {
            Key key = Key.of(columns, row);
            if (key == null) {
                keys.add(null);
            } else {
                keys.addUtf8(key.bytes, key.from, key.to);
            }
        }
        return keys;
    }

    private byte[] build() {
        out.writeBytes(new byte[HEADER_BYTES]);
        IntArrayList sorted = IntArrayList.wrap(KeySorter.sort(keys));
        Level level = new Level(sorted, sorted);
        int height = 0;
        for (; level.rows.size() > (height == 0 ? 0 : 1); height++) {
            level = write(level);
        }
        int root = height == 0 ? 0 : level.numbers.getInt(0);
        byte[] header = ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(root)
                .putInt(height)
                .array();
        return ByteBuffer.wrap(out.toByteArray()).put(PAGE.wrap(header)).array();
    }

    /** Writes the entries as pages, and returns those of the level above. */
    private Level write(Level level) {
        Level above = new Level(new IntArrayList(), new IntArrayList());
        int[] rows = level.rows.elements();
        int[] numbers = level.numbers.elements();
        int count = level.rows.size();
        for (int i = 0, first = 0; i < count; i++) {
            if (i % PREFETCH_ROWS == 0) {
                prefetch(rows, i, Math.min(count, i + PREFETCH_ROWS));
            }
            if (i == first) {
                putEntry(rows[i], 0, numbers[i]);
            } else {
                putEntry(rows[i], sharedBytes(rows[i - 1], rows[i]), numbers[i] - numbers[i - 1]);
            }
            // However long the keys, two to a page make each level smaller than the one below.
            if ((size > PAGE_BYTES && i > first) || i == count - 1) {
                above.rows.add(rows[i]);
                above.numbers.add(out.size());
                out.writeBytes(PAGE.wrap(Arrays.copyOf(page, size)));
                size = 0;
                first = i + 1;
            }
        }
        return above;
    }

    /** In key order the rows lie all over memory. Here no read waits for another, so their cache misses overlap. */
    private void prefetch(int[] rows, int from, int to) {
        for (int i = from; i < to; i++) {
            places[i - from] = keys.start(rows[i]);
        }
        byte[] bytes = keys.utf8();
        for (int i = 0; i < to - from; i++) {
            places[i] = places[i] < bytes.length ? bytes[places[i]] : 0;
        }
    }

    private int sharedBytes(int previous, int row) {
        byte[] bytes = keys.utf8();
        int shared =
                Arrays.mismatch(bytes, keys.start(previous), keys.end(previous), bytes, keys.start(row), keys.end(row));
        return shared < 0 ? keys.end(row) - keys.start(row) : shared;
    }

    private void putEntry(int row, int shared, int step) {
        int start = keys.start(row) + shared;
        int length = keys.end(row) - start;
        if (size + length + 3 * MAX_VARINT_BYTES > page.length) {
            page = Arrays.copyOf(page, size + length + PAGE_BYTES);
        }
        putVarint(shared);
        putVarint(length);
        System.arraycopy(keys.utf8(), start, page, size, length);
        size += length;
        putVarint(step << 1 ^ step >> 31);
    }

    private void putVarint(int number) {
        int rest = number;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            page[size++] = (byte) (rest | 0x80);
        }
        page[size++] = (byte) rest;
    }
}
