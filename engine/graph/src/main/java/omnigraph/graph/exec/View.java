package omnigraph.graph.exec;

import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** The values of an expression for a batch, wherever they already are: that of row {@code i} is at {@link #at}. */
@SuppressWarnings("ArrayRecordComponent") // Not copying the array is the point.
record View(Column column, int[] rows, int base) {

    static View dense(Column column) {
        return new View(column, Batch.IN_ORDER, 0);
    }

    /** The column's first value, for every row. */
    static View constant(Column column) {
        return new View(column, Batch.ZEROS, 0);
    }

    @SuppressWarnings("ReferenceEquality") // Only constant() uses that array.
    boolean isConstant() {
        return rows == Batch.ZEROS;
    }

    int at(int i) {
        return rows[i] - base;
    }

    boolean isNull(int i) {
        return column.isNull(at(i));
    }

    @Nullable
    Object get(int i) {
        return column.get(at(i));
    }

    long[] longs() {
        return ((LongColumn) column).values();
    }

    double[] doubles() {
        return ((DoubleColumn) column).values();
    }

    TextColumn text() {
        return (TextColumn) column;
    }

    void appendTo(Column out, int from, int to) {
        out.gather(column, rows, from, to, base);
    }
}
