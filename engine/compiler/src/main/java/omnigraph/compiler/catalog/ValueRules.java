package omnigraph.compiler.catalog;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import omnigraph.compiler.catalog.Constraints.Check;
import omnigraph.compiler.catalog.Constraints.Range;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Floats;
import omnigraph.compiler.type.Numbers;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType.EnumOf;
import omnigraph.compiler.type.ValueType.ListOf;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** The rules that one row meets or breaks on its own: required values, enums, {@code @range} and {@code @check}. */
public final class ValueRules {
    private ValueRules() {}

    /** {@code row} holds stored values in the order of the type's columns. Its id may still be null. */
    public static void check(EntityType type, @Nullable Object[] row) {
        check(type, row, _ -> true);
    }

    /** The same for a part of a row, in which a null counts only at a position that was {@code given}. */
    public static void check(EntityType type, @Nullable Object[] row, IntPredicate given) {
        List<Property> columns = type.columns();
        for (int position = 1; position < columns.size(); position++) {
            Property column = columns.get(position);
            Object value = row[position];
            if (value == null) {
                if (!column.nullable() && given.test(position)) {
                    throw missing(type, column);
                }
            } else if (column.type() instanceof EnumOf allowed
                    && Collections.binarySearch(allowed.values(), (String) value) < 0) {
                throw violation(type, column, "is " + Values.describe(value) + ", which is not in " + allowed);
            }
        }
        for (Range range : type.constraints().ranges()) {
            Object value = row[type.position(range.property())];
            if (value instanceof List<?> elements && range.property().type() instanceof ListOf(var element)) {
                elements.forEach(number -> checkRange(type, range, number, element));
            } else if (value != null) {
                checkRange(type, range, value, (Scalar) range.property().type());
            }
        }
        for (Check check : type.constraints().checks()) {
            if (row[type.position(check.property())] instanceof String text
                    && !check.pattern().matcher(text).find()) {
                throw violation(type, check.property(), "is " + Values.describe(text) + ", which fails " + check);
            }
        }
    }

    public static GraphException missing(EntityType type, Property column) {
        String source = Annotation.argumentOf(column.annotations(), Annotation.EMBED);
        return violation(
                type,
                column,
                source == null
                        ? "is required"
                        : ("is required; it is filled only if an embedding provider is configured and its source, %s, is not blank."
                                        + " Otherwise a write with a new source must give it")
                                .formatted(source));
    }

    private static void checkRange(EntityType type, Range range, Object number, Scalar scalar) {
        BigDecimal min = range.min();
        BigDecimal max = range.max();
        if ((min != null && compare(number, scalar, min) < 0) || (max != null && compare(number, scalar, max) > 0)) {
            Object shown = number instanceof Double real ? Floats.format(real, scalar) : Numbers.exact(number, scalar);
            throw violation(type, range.property(), "is " + shown + ", which is outside " + range);
        }
    }

    /** A bound is rounded as the value was, so an F32 given as 0.1 lies within {@code ..0.1}. */
    private static int compare(Object number, Scalar scalar, BigDecimal bound) {
        if (number instanceof Double real) {
            return (int) Math.signum(real - (scalar == Scalar.F32 ? bound.floatValue() : bound.doubleValue()));
        }
        return Numbers.exact(number, scalar).compareTo(bound);
    }

    private static GraphException violation(EntityType type, Property column, String problem) {
        return new GraphException(ErrorCode.CONSTRAINT_VIOLATED, type.name() + "." + column.name() + " " + problem);
    }
}
