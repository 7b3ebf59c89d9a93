package omnigraph.graph.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/**
 * The values of one or more scalar columns, as bytes that are equal exactly when the values are. A single text is its
 * own UTF-8, so an id is looked up straight from the column that holds it. Key trees store these bytes.
 */
public final class Key implements Comparable<Key> {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    // Random, so that nobody can prepare ids that collide.
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    final byte[] bytes;
    final int from;
    final int to;
    final int hash;

    Key(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.hash = hash(bytes, from, to);
    }

    public static Key of(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return new Key(utf8, 0, utf8.length);
    }

    /** Shares the column's memory, so it is valid until the column is cleared. */
    public static Key of(TextColumn column, int row) {
        return new Key(column.utf8(), column.start(row), column.end(row));
    }

    /** The key of one row of these columns, or null if any value is. */
    public static @Nullable Key of(List<Column> columns, int row) {
        if (columns.size() == 1 && columns.getFirst() instanceof TextColumn text) {
            return text.isNull(row) ? null : of(text, row);
        }
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = columns.get(i).get(row);
        }
        return of(values);
    }

    /** The key of these stored values, or null if any is. */
    public static @Nullable Key of(@Nullable Object[] values) {
        if (values.length == 1 && values[0] instanceof String text) {
            return of(text);
        }
        int capacity = 0;
        for (Object value : values) {
            capacity += Long.BYTES + (value instanceof String text ? 3 * text.length() : 0);
        }
        ByteBuffer out = ByteBuffer.allocate(capacity);
        for (Object value : values) {
            switch (value) {
                case null -> {
                    return null;
                }
                case String text -> {
                    byte[] utf8 = text.getBytes(UTF_8);
                    out.putInt(utf8.length).put(utf8);
                }
                // Adding zero turns -0.0 into 0.0.
                case Double number -> out.putLong(Double.doubleToLongBits(number + 0.0));
                case Boolean flag -> out.putLong(flag ? 1 : 0);
                default -> out.putLong((Long) value);
            }
        }
        return new Key(out.array(), 0, out.position());
    }

    /** For the key of a single text. */
    public String text() {
        return new String(bytes, from, to - from, UTF_8);
    }

    boolean matches(TextColumn keys, int row) {
        return Arrays.equals(bytes, from, to, keys.utf8(), keys.start(row), keys.end(row));
    }

    /** The order of the bytes, which is not that of the values. */
    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, from, to, other.bytes, other.from, other.to);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that
                && hash == that.hash
                && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    private static int hash(byte[] bytes, int from, int to) {
        long state = SEED + (to - from);
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            state = mix(state ^ (long) WORDS.get(bytes, at));
        }
        long tail = 0;
        for (; at < to; at++) {
            tail = tail << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return (int) mix(mix(state) ^ tail);
    }

    private static long mix(long value) {
        return value * MULTIPLIER ^ Math.unsignedMultiplyHigh(value, MULTIPLIER);
    }
}
