package omnigraph.storage.column;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** Lists and Blob descriptors: values that are moved whole and never compared. */
public final class ObjectColumn extends Column {
    private @Nullable Object[] values;
    private long referencedBytes;

    ObjectColumn(ValueType type, int capacity) {
        super(type);
        this.values = new Object[capacity];
    }

    /** About how much heap a stored value holds. */
    public static long bytesOf(@Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case String text -> 48 + 2L * text.length();
            case float[] vector -> 16 + (long) Float.BYTES * vector.length;
            case List<?> list ->
                32 + list.stream().mapToLong(element -> 4 + bytesOf(element)).sum();
            case Number _, Boolean _ -> 16;
            default -> 256;
        };
    }

    @Override
    public void clear() {
        super.clear();
        referencedBytes = 0;
    }

    @Override
    Object value(int row) {
        return Objects.requireNonNull(values[row]);
    }

    @Override
    void addValue(Object value) {
        append(value);
    }

    @Override
    void addPlaceholder() {
        append(null);
    }

    @Override
    void copyValue(Column source, int row) {
        append(((ObjectColumn) source).values[row]);
    }

    @Override
    long valueBytes() {
        return referencedBytes + 4L * values.length;
    }

    private void append(@Nullable Object value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, grown(values.length, size + 1));
        }
        values[size++] = value;
        referencedBytes += bytesOf(value);
    }
}
