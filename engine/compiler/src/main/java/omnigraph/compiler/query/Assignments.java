package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.ASSIGNED_TWICE;
import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;
import static omnigraph.compiler.error.DiagnosticCode.UNFIT_LITERAL;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expr.Literal;
import omnigraph.compiler.ir.Query.Assignment;
import omnigraph.compiler.syntax.Clause.Pair;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.ValueType.EnumOf;
import omnigraph.compiler.type.ValueType.ListOf;
import omnigraph.compiler.type.ValueType.VectorOf;
import omnigraph.compiler.type.Values;

/** Fits values to the columns that they are assigned to. */
final class Assignments {
    private Assignments() {}

    /** One assignment for each pair, in the same order. */
    static List<Assignment> check(Context context, EntityType type, List<Pair> pairs) {
        var constants = new ConstantChecker(context);
        Map<String, Assignment> byName = new LinkedHashMap<>();
        for (Pair pair : pairs) {
            Property column = Columns.ofTarget(type, pair.name(), context.source());
            Expr value = fit(
                    context, constants.check(pair.value()), column, pair.value().at());
            if (byName.put(column.name(), new Assignment(column, value)) != null) {
                throw context.error(ASSIGNED_TWICE, pair.name().at(), "`" + pair.name() + "` is assigned twice");
            }
        }
        return List.copyOf(byName.values());
    }

    /** Whether some values of one type can be stored as the other. A float never becomes an integer. */
    static boolean converts(ValueType from, ValueType to) {
        return switch (to) {
            case Scalar.BLOB -> from == Scalar.BLOB || from == Scalar.STRING;
            case Scalar scalar ->
                from instanceof Scalar given
                        && (given == scalar
                                || (given.isInteger() && scalar.isNumeric())
                                || (given.isFloat() && scalar.isFloat()));
            case EnumOf _ -> from == Scalar.STRING;
            case ListOf(var element) -> from instanceof ListOf(var given) && converts(given, element);
            case VectorOf vector -> from.equals(vector) || (from instanceof ListOf(var given) && given.isNumeric());
        };
    }

    static void checkEnumLiteral(Context context, Expr value, ValueType type, int at) {
        if (type instanceof EnumOf(var allowed)
                && value instanceof Literal(String text, var _)
                && !allowed.contains(text)) {
            throw context.error(
                    UNFIT_LITERAL,
                    at,
                    Values.describe(text) + " is not in " + type,
                    didYouMean(text, allowed.stream()));
        }
    }

    private static Expr fit(Context context, Expr value, Property column, int at) {
        ValueType from = value.type();
        ValueType to = column.type();
        boolean emptyList = value instanceof Literal(List<?> elements, var _) && elements.isEmpty();
        if (!converts(from, to) && !(emptyList && to instanceof ListOf)) {
            throw context.error(
                    value instanceof Literal ? UNFIT_LITERAL : INCOMPATIBLE_OPERANDS,
                    at,
                    "`%s` is %s, but this is %s".formatted(Columns.writtenName(column), to, from),
                    Operators.temporalHint(from, to));
        }
        checkEnumLiteral(context, value, to, at);
        if (from.equals(to) || to instanceof EnumOf) {
            return value;
        }
        if (!(value instanceof Literal literal)) {
            return new Expr.Convert(value, to);
        }
        try {
            Object stored = Values.convert(literal.value(), from, to);
            // Reading a Blob's buffer uses it up, so each run of a cached query must decode its own.
            return to == Scalar.BLOB ? new Expr.Convert(value, to) : new Literal(stored, to);
        } catch (GraphException e) {
            throw context.error(UNFIT_LITERAL, at, e.getMessage());
        }
    }
}
