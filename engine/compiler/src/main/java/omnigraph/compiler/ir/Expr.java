package omnigraph.compiler.ir;

import java.util.List;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** A typed expression over one row. Logic is three-valued. */
public sealed interface Expr
        permits Slot,
                Expr.Literal,
                Expr.Parameter,
                Expr.Now,
                Expr.Field,
                Expr.TypeName,
                Expr.Identity,
                Expr.Convert,
                Expr.Predicate {

    ValueType type();

    /** Holds a stored value of its type. */
    record Literal(Object value, ValueType type) implements Expr {}

    /** {@code index} is its place in the query's parameter list. */
    record Parameter(int index, String name, ValueType type, boolean nullable) implements Expr {}

    record Now() implements Expr {
        @Override
        public ValueType type() {
            return Scalar.DATE_TIME;
        }
    }

    /** The column called {@code name} in each of the variable's types; system columns too. */
    record Field(Variable variable, String name, ValueType type, boolean nullable) implements Expr {}

    /** The declared name of the entity's type. */
    record TypeName(Variable variable) implements Expr {
        @Override
        public ValueType type() {
            return Scalar.STRING;
        }
    }

    /** A number that tells the variable's entities apart within one snapshot, and means nothing else. */
    record Identity(Variable variable) implements Expr {
        @Override
        public ValueType type() {
            return Scalar.I64;
        }
    }

    /** The operand as another type, by {@link omnigraph.compiler.type.Values#convert}. Fails if it does not fit. */
    record Convert(Expr operand, ValueType type) implements Expr {}

    sealed interface Predicate extends Expr {
        @Override
        default ValueType type() {
            return Scalar.BOOL;
        }
    }

    /** Both operands are integers (of any width and sign), or floats, or text, or else have one type. */
    record Compare(Comparison operator, Expr left, Expr right) implements Predicate {}

    /** The list's elements relate to {@code element} as the operands of a {@link Compare} do. */
    record Member(Expr element, Expr list) implements Predicate {}

    record Contains(Expr text, Expr part) implements Predicate {}

    record StartsWith(Expr text, Expr prefix) implements Predicate {}

    record IsNull(Expr operand) implements Predicate {}

    record Not(Expr operand) implements Predicate {}

    record And(List<Expr> operands) implements Predicate {}

    record Or(List<Expr> operands) implements Predicate {}

    /** Some analysed term of {@code field} is within {@code edits} of a term of {@code query}. */
    record TextMatch(Field field, Expr query, Expr edits) implements Predicate {}

    enum Comparison {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }
}
