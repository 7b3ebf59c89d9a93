package omnigraph.graph.index;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A key that is changed in place. Most are ordered by their first eight bytes, which it keeps as a number. */
public final class KeyBuffer {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes = new byte[4 * Long.BYTES];
    private int length;
    private long head;

    public static KeyBuffer of(Key key) {
        KeyBuffer buffer = new KeyBuffer();
        buffer.replace(0, key.bytes, key.from, key.to - key.from);
        return buffer;
    }

    public Key toKey() {
        return new Key(Arrays.copyOf(bytes, length), 0, length);
    }

    public int compare(KeyBuffer other) {
        if (head != other.head) {
            return Long.compareUnsigned(head, other.head);
        }
        return Math.min(length, other.length) <= Long.BYTES
                ? length - other.length
                : Arrays.compareUnsigned(bytes, Long.BYTES, length, other.bytes, Long.BYTES, other.length);
    }

    void set(KeyBuffer other) {
        replace(0, other.bytes, 0, other.length);
    }

    /** Whether {@link #replace} would change nothing. */
    boolean endsWith(int kept, byte[] source, int from, int count) {
        return kept + count == length
                && (count == 0
                        || (bytes[kept] == source[from]
                                && Arrays.equals(bytes, kept, length, source, from, from + count)));
    }

    /** Keeps so many bytes, and appends others. */
    void replace(int kept, byte[] source, int from, int count) {
        length = kept + count;
        if (length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        System.arraycopy(source, from, bytes, kept, count);
        long beyondEnd = length < Long.BYTES ? -1L >>> (Byte.SIZE * length) : 0;
        head = (long) WORDS.get(bytes, 0) & ~beyondEnd;
    }
}
