package omnigraph.graph.index;

import java.util.Arrays;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.TextColumn;

/** How values compare: integers exactly whatever their sign, the two zeros as equal, and text by its UTF-8 bytes. */
public enum ValueOrder {
    SIGNED,
    UNSIGNED,
    UNSIGNED_TO_SIGNED,
    SIGNED_TO_UNSIGNED,
    FLOAT,
    TEXT;

    public static ValueOrder of(ValueType left, ValueType right) {
        if (left.isText()) {
            return TEXT;
        }
        if (left instanceof Scalar scalar && scalar.isFloat()) {
            return FLOAT;
        }
        if (left == Scalar.U64) {
            return right == Scalar.U64 ? UNSIGNED : UNSIGNED_TO_SIGNED;
        }
        return right == Scalar.U64 ? SIGNED_TO_UNSIGNED : SIGNED;
    }

    public static int compare(double left, double right) {
        return left < right ? -1 : left > right ? 1 : 0;
    }

    /** Gives -1, 0 or 1. Neither value may be null. */
    public int compare(Column left, int i, Column right, int j) {
        if (this == TEXT) {
            return compareText((TextColumn) left, i, Integer.MAX_VALUE, (TextColumn) right, j);
        }
        if (this == FLOAT) {
            return compare(((DoubleColumn) left).values()[i], ((DoubleColumn) right).values()[j]);
        }
        long a = ((LongColumn) left).values()[i];
        long b = ((LongColumn) right).values()[j];
        if (this == SIGNED || (a | b) >= 0) {
            return Long.compare(a, b);
        }
        // One of them is negative or beyond the signed range. Either way, the unsigned one is greater.
        return this == UNSIGNED ? Long.compareUnsigned(a, b) : this == UNSIGNED_TO_SIGNED ? 1 : -1;
    }

    /** The same, with null as the smallest value. */
    public int compareNullable(Column left, int i, Column right, int j) {
        boolean leftIsNull = left.isNull(i);
        boolean rightIsNull = right.isNull(j);
        return leftIsNull || rightIsNull ? Boolean.compare(rightIsNull, leftIsNull) : compare(left, i, right, j);
    }

    /** Compares as much of a text as the prefix is long, so it gives 0 if the text starts with the prefix. */
    public static int compareStart(TextColumn text, int i, TextColumn prefix, int j) {
        return compareText(text, i, prefix.end(j) - prefix.start(j), prefix, j);
    }

    private static int compareText(TextColumn left, int i, int maxLength, TextColumn right, int j) {
        int start = left.start(i);
        int end = start + Math.min(left.end(i) - start, maxLength);
        return Integer.signum(
                Arrays.compareUnsigned(left.utf8(), start, end, right.utf8(), right.start(j), right.end(j)));
    }
}
