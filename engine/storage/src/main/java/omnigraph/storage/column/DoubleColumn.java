package omnigraph.storage.column;

import java.util.Arrays;
import omnigraph.compiler.type.ValueType;

/** F64 values, and F32 values widened. */
public final class DoubleColumn extends Column {
    private double[] values;

    /** Takes over {@code values}, of which the first {@code size} are in use. */
    public DoubleColumn(ValueType type, double[] values, int size) {
        super(type);
        this.values = values;
        this.size = size;
    }

    /** The backing array, valid up to {@link #size()} and until the column next grows. */
    public double[] values() {
        return values;
    }

    public void addDouble(double value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    Object value(int row) {
        return values[row];
    }

    @Override
    void addValue(Object value) {
        addDouble((Double) value);
    }

    @Override
    void addPlaceholder() {
        addDouble(0);
    }

    @Override
    void copyValue(Column source, int row) {
        addDouble(((DoubleColumn) source).values[row]);
    }

    @Override
    void copyValues(Column source, int[] rows, int from, int to, int base) {
        reserve(to - from);
        double[] in = ((DoubleColumn) source).values;
        double[] out = values;
        int shift = size - from;
        for (int i = from; i < to; i++) {
            out[shift + i] = in[rows[i] - base];
        }
        size += to - from;
    }

    @Override
    void copyAll(Column source) {
        reserve(source.size);
        System.arraycopy(((DoubleColumn) source).values, 0, values, size, source.size);
        size += source.size;
    }

    @Override
    long valueBytes() {
        return (long) Double.BYTES * values.length;
    }

    private void reserve(int more) {
        if (size + more > values.length) {
            values = Arrays.copyOf(values, grown(values.length, size + more));
        }
    }
}
