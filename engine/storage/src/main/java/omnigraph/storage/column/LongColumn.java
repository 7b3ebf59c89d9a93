package omnigraph.storage.column;

import java.util.Arrays;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** Integers, dates and times; and Bools, as 0 and 1. */
public final class LongColumn extends Column {
    private long[] values;

    /** Takes over {@code values}, of which the first {@code size} are in use. */
    public LongColumn(ValueType type, long[] values, int size) {
        super(type);
        this.values = values;
        this.size = size;
    }

    /** The backing array, valid up to {@link #size()} and until the column next grows. */
    public long[] values() {
        return values;
    }

    public void addLong(long value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    Object value(int row) {
        return type() == Scalar.BOOL ? (Object) (values[row] != 0) : (Object) values[row];
    }

    @Override
    void addValue(Object value) {
        addLong(value instanceof Boolean flag ? (flag ? 1 : 0) : (Long) value);
    }

    @Override
    void addPlaceholder() {
        addLong(0);
    }

    @Override
    void copyValue(Column source, int row) {
        addLong(((LongColumn) source).values[row]);
    }

    @Override
    void copyValues(Column source, int[] rows, int from, int to, int base) {
        reserve(to - from);
        long[] in = ((LongColumn) source).values;
        long[] out = values;
        int shift = size - from;
        for (int i = from; i < to; i++) {
            out[shift + i] = in[rows[i] - base];
        }
        size += to - from;
    }

    @Override
    void copyAll(Column source) {
        reserve(source.size);
        System.arraycopy(((LongColumn) source).values, 0, values, size, source.size);
        size += source.size;
    }

    @Override
    long valueBytes() {
        return (long) Long.BYTES * values.length;
    }

    private void reserve(int more) {
        if (size + more > values.length) {
            values = Arrays.copyOf(values, grown(values.length, size + more));
        }
    }
}
