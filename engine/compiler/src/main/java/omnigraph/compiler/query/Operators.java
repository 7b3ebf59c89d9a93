package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expr.Comparison;
import omnigraph.compiler.ir.Expr.Literal;
import omnigraph.compiler.syntax.Term.Operator;
import omnigraph.compiler.type.Numbers;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.ValueType.ListOf;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** Types one binary operator at one place, and makes explicit the conversions that its operands need. */
record Operators(Context context, int at, DiagnosticCode code) {

    Operators(Context context, int at) {
        this(context, at, INCOMPATIBLE_OPERANDS);
    }

    Expr apply(Operator operator, Expr left, Expr right) {
        return switch (operator) {
            case EQUAL -> compare(Comparison.EQUAL, left, right);
            case NOT_EQUAL -> compare(Comparison.NOT_EQUAL, left, right);
            case LESS -> compare(Comparison.LESS, left, right);
            case LESS_OR_EQUAL -> compare(Comparison.LESS_OR_EQUAL, left, right);
            case GREATER -> compare(Comparison.GREATER, left, right);
            case GREATER_OR_EQUAL -> compare(Comparison.GREATER_OR_EQUAL, left, right);
            case CONTAINS ->
                left.type() instanceof ListOf
                        ? member(right, left)
                        : new Expr.Contains(text(operator, left), text(operator, right));
            case STARTS_WITH -> new Expr.StartsWith(text(operator, left), text(operator, right));
            case IN -> {
                if (!(right.type() instanceof ListOf) || right instanceof Expr.Field) {
                    throw context.error(
                            code,
                            at,
                            "`in` takes a list literal or a list parameter",
                            "a property is tested with `contains`");
                }
                yield member(left, right);
            }
        };
    }

    private Expr compare(Comparison comparison, Expr left, Expr right) {
        Operands operands = unify(comparable(left), comparable(right));
        return new Expr.Compare(comparison, operands.left(), operands.right());
    }

    private Expr member(Expr element, Expr list) {
        Scalar type = scalarOf(comparable(element));
        boolean empty = list instanceof Literal(List<?> values, var _) && values.isEmpty();
        Operands operands = unify(element, empty ? new Literal(List.of(), new ListOf(type)) : list);
        return new Expr.Member(operands.left(), operands.right());
    }

    private record Operands(Expr left, Expr right) {}

    /** A list is treated as each of its elements is. */
    private Operands unify(Expr left, Expr right) {
        Scalar leftType = scalarOf(left);
        Scalar rightType = scalarOf(right);
        if (leftType == rightType) {
            return new Operands(left, right);
        }
        if (!leftType.isNumeric() || !rightType.isNumeric()) {
            throw context.error(
                    code, at, "cannot compare " + leftType + " with " + rightType, temporalHint(leftType, rightType));
        }
        Literal retyped = exactly(right, leftType);
        if (retyped != null) {
            return new Operands(left, retyped);
        }
        retyped = exactly(left, rightType);
        if (retyped != null) {
            return new Operands(retyped, right);
        }
        return leftType.isInteger() == rightType.isInteger()
                ? new Operands(left, right)
                : new Operands(asFloat(left), asFloat(right));
    }

    /** How to write a Date or a DateTime, if one of the types is that and the other is String. */
    static @Nullable String temporalHint(ValueType one, ValueType other) {
        List<ValueType> types = List.of(one, other);
        if (!types.contains(Scalar.STRING)) {
            return null;
        }
        if (types.contains(Scalar.DATE)) {
            return "write `date(\"2031-03-09\")`, or declare the parameter as Date";
        }
        return types.contains(Scalar.DATE_TIME)
                ? "write `datetime(\"2031-03-09T08:00:00Z\")`, or declare the parameter as DateTime"
                : null;
    }

    /** The literal as another numeric type, or null if it is not a literal or would change. */
    private static @Nullable Literal exactly(Expr expr, Scalar to) {
        if (!(expr instanceof Literal(var value, var _))) {
            return null;
        }
        List<Object> converted = new ArrayList<>();
        for (Object number : value instanceof List<?> list ? list : List.of(value)) {
            BigDecimal exact = Numbers.exact(number, scalarOf(expr));
            try {
                converted.add(Values.fromJson(to.isFloat() ? exact.doubleValue() : (Object) exact.toBigInteger(), to));
            } catch (GraphException _) {
                return null;
            }
            if (Numbers.exact(converted.getLast(), to).compareTo(exact) != 0) {
                return null;
            }
        }
        return new Literal(value instanceof List ? List.copyOf(converted) : converted.getFirst(), shaped(expr, to));
    }

    /** An F32 is stored widened, so it needs no conversion. */
    private static Expr asFloat(Expr expr) {
        if (scalarOf(expr).isFloat()) {
            return expr;
        }
        ValueType type = shaped(expr, Scalar.F64);
        return expr instanceof Literal(var value, var from)
                ? new Literal(Values.convert(value, from, type), type)
                : new Expr.Convert(expr, type);
    }

    private static ValueType shaped(Expr like, Scalar type) {
        return like.type() instanceof ListOf ? new ListOf(type) : type;
    }

    private static Scalar scalarOf(Expr expr) {
        if (expr.type() instanceof ListOf(var element)) {
            return element;
        }
        return expr.type() instanceof Scalar scalar ? scalar : Scalar.STRING;
    }

    private Expr comparable(Expr operand) {
        if (!operand.type().isComparable()) {
            throw context.error(
                    code,
                    at,
                    operand.type() + " cannot be compared",
                    operand.type() instanceof ListOf ? "test membership with `contains` or `in`" : null);
        }
        return operand;
    }

    private Expr text(Operator operator, Expr operand) {
        if (!operand.type().isText()) {
            throw context.error(code, at, "`" + operator + "` takes a String, not " + operand.type());
        }
        return operand;
    }
}
