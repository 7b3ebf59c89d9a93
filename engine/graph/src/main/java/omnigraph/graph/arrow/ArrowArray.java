package omnigraph.graph.arrow;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The values of one column in one batch. Any thread may read them. */
public final class ArrowArray {
    final int length;

    private final @Nullable ByteBuffer validity;
    private final IntFunction<@Nullable Object> values;
    private final IntToLongFunction sizes;

    ArrowArray(
            int length, @Nullable ByteBuffer validity, IntFunction<@Nullable Object> values, IntToLongFunction sizes) {
        this.length = length;
        this.validity = validity;
        this.values = values;
        this.sizes = sizes;
    }

    /** Null, or a String, Boolean, Long, BigInteger, Double, LocalDate, Instant, byte[], float[] or List. */
    public @Nullable Object get(int row) {
        return isNull(row) ? null : values.apply(row);
    }

    /** About what {@link #get} would allocate for text, bytes and lists. It can be far more than the batch holds. */
    public long bytes(int row) {
        return isNull(row) ? 0 : sizes.applyAsLong(row);
    }

    boolean isNull(int row) {
        return validity != null && !bit(validity, row);
    }

    static boolean bit(ByteBuffer bits, int index) {
        return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
    }
}
