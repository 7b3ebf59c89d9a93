package omnigraph.planner;

import java.util.List;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expr.Comparison;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/**
 * A clause read as {@code subject operator value}: a form that an index or a hash table can answer.
 *
 * @param clause its position in the match
 * @param bound its value is a list if the clause is a test of membership
 */
record Restriction(
        int clause, Expr predicate, Expr subject, Bindings subjectUses, Operation.Bound bound, Bindings valueUses) {

    static List<Restriction> of(int clause, Expr predicate) {
        if (predicate instanceof Expr.Compare(var operator, var left, var right) && operator != Comparison.NOT_EQUAL) {
            return List.of(
                    of(clause, predicate, left, operator, right, false),
                    of(clause, predicate, right, mirror(operator), left, false));
        }
        if (predicate instanceof Expr.Member(var element, var list)) {
            return List.of(of(clause, predicate, element, Comparison.EQUAL, list, false));
        }
        if (predicate instanceof Expr.StartsWith(var text, var prefix)) {
            return List.of(of(clause, predicate, text, Comparison.EQUAL, prefix, true));
        }
        return List.of();
    }

    private static Restriction of(
            int clause, Expr predicate, Expr subject, Comparison operator, Expr value, boolean prefix) {
        return new Restriction(
                clause,
                predicate,
                subject,
                Bindings.usedBy(subject),
                new Operation.Bound(operator, value, prefix),
                Bindings.usedBy(value));
    }

    private static Comparison mirror(Comparison operator) {
        return switch (operator) {
            case EQUAL, NOT_EQUAL -> operator;
            case LESS -> Comparison.GREATER;
            case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
            case GREATER -> Comparison.LESS;
            case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
        };
    }

    Expr value() {
        return bound.value();
    }

    boolean isOn(String column) {
        return subject instanceof Expr.Field field && field.name().equals(column);
    }

    boolean isEquality() {
        return bound.operator() == Comparison.EQUAL && !bound.prefix();
    }

    boolean isMembership() {
        return value().type() instanceof ValueType.ListOf;
    }

    /** Whether equal keys prove the clause. A large U64 has the bits of a negative number. */
    boolean isProvedByKey() {
        ValueType other = value().type() instanceof ValueType.ListOf(var element) ? element : value().type();
        return (subject.type() == Scalar.U64) == (other == Scalar.U64);
    }
}
