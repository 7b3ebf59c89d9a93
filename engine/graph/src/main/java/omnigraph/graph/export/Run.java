package omnigraph.graph.export;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Records of one type in the order of their ids. It starts before the first. */
abstract sealed class Run implements Comparable<Run> permits StoredRun, SpilledRun {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes = {};
    private int from;
    private int to;

    /** The id's first sixteen bytes, which settle most comparisons without a look at the rest. */
    private long high;

    private long low;

    /** Moves to the next record, if there is one. The current one must have been written. */
    abstract boolean advance() throws IOException;

    /** Adds the current record to the export's text. */
    abstract void write() throws IOException;

    /** Says where the current record's id lies, until it is written. */
    final void setId(byte[] utf8, int start, int end) {
        bytes = utf8;
        from = start;
        to = end;
        high = word(start);
        low = word(start + Long.BYTES);
    }

    @Override
    public final int compareTo(Run other) {
        if (high != other.high) {
            return Long.compareUnsigned(high, other.high);
        }
        return low != other.low
                ? Long.compareUnsigned(low, other.low)
                : Arrays.compareUnsigned(bytes, from, to, other.bytes, other.from, other.to);
    }

    /** Zeros stand for what lies past the id's end. */
    private long word(int at) {
        if (at + Long.BYTES <= to) {
            return (long) WORDS.get(bytes, at);
        }
        long word = 0;
        for (int i = at; i < to; i++) {
            word |= (bytes[i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i - at + 1));
        }
        return word;
    }
}
