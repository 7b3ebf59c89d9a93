package omnigraph.storage.column;

import java.util.BitSet;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** A growable sequence of stored values of one type, any of which may be null. */
public abstract sealed class Column permits LongColumn, DoubleColumn, TextColumn, VectorColumn, ObjectColumn {
    private final ValueType type;
    private @Nullable BitSet nulls;
    int size;

    Column(ValueType type) {
        this.type = type;
    }

    /** An empty column with room for {@code capacity} values. */
    public static Column of(ValueType type, int capacity) {
        return switch (type) {
            case Scalar scalar ->
                switch (scalar) {
                    case BOOL, I32, I64, U32, U64, DATE, DATE_TIME -> new LongColumn(type, new long[capacity], 0);
                    case F32, F64 -> new DoubleColumn(type, new double[capacity], 0);
                    case STRING -> new TextColumn(type, capacity);
                    case BLOB -> new ObjectColumn(type, capacity);
                };
            case ValueType.EnumOf _ -> new TextColumn(type, capacity);
            case ValueType.ListOf _ -> new ObjectColumn(type, capacity);
            case ValueType.VectorOf vector -> new VectorColumn(vector, capacity);
        };
    }

    public final ValueType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    /** False only if no value is null, so that a loop can skip the test. */
    public final boolean mayHaveNulls() {
        return nulls != null;
    }

    public final boolean isNull(int row) {
        return nulls != null && nulls.get(row);
    }

    /** Turns a value already in the column into null. */
    public final void setNull(int row) {
        if (nulls == null) {
            nulls = new BitSet();
        }
        nulls.set(row);
    }

    public final @Nullable Object get(int row) {
        return isNull(row) ? null : value(row);
    }

    public final void add(@Nullable Object value) {
        if (value == null) {
            addPlaceholder();
            setNull(size - 1);
        } else {
            addValue(value);
        }
    }

    /** Appends one value of a column of the same class. */
    public final void addFrom(Column source, int row) {
        if (source.isNull(row)) {
            add(null);
        } else {
            copyValue(source, row);
        }
    }

    /** Appends {@code source[rows[i] - base]} for each {@code i} from {@code from} up to {@code to}. */
    public final void gather(Column source, int[] rows, int from, int to, int base) {
        int start = size;
        copyValues(source, rows, from, to, base);
        if (source.mayHaveNulls()) {
            for (int i = from; i < to; i++) {
                if (source.isNull(rows[i] - base)) {
                    setNull(start + i - from);
                }
            }
        }
    }

    /** Appends every value of a column of the same class. */
    public final void addAll(Column source) {
        int start = size;
        copyAll(source);
        if (source.nulls != null) {
            source.nulls.stream().forEach(row -> setNull(start + row));
        }
    }

    /** Empties the column and keeps its memory. */
    public void clear() {
        size = 0;
        nulls = null;
    }

    /** About how much heap the column holds. */
    public final long bytes() {
        return 64 + valueBytes() + (nulls == null ? 0 : nulls.size() / Byte.SIZE);
    }

    abstract Object value(int row);

    abstract void addValue(Object value);

    abstract void addPlaceholder();

    abstract void copyValue(Column source, int row);

    void copyValues(Column source, int[] rows, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            copyValue(source, rows[i] - base);
        }
    }

    void copyAll(Column source) {
        for (int row = 0; row < source.size; row++) {
            copyValue(source, row);
        }
    }

    abstract long valueBytes();

    static int grown(int capacity, int needed) {
        return Math.max(needed, capacity + Math.min(capacity / 2 + 4, Integer.MAX_VALUE - 8 - capacity));
    }
}
