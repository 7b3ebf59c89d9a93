package omnigraph.compiler.syntax;

import java.util.List;
import omnigraph.compiler.type.Scalar;

/** An expression as it was written. */
public sealed interface Term {
    int at();

    /** A stored value of type String, Bool, F64, I64 or, past that type's range, U64. */
    record Constant(Object value, Scalar type, int at) implements Term {}

    record ListOf(List<Term> elements, int at) implements Term {}

    /** {@code $name}: a variable or a parameter. */
    record Reference(String name, int at) implements Term {}

    /** {@code $owner.field}. */
    record Access(String owner, Name field, int at) implements Term {}

    /** An alias in {@code order}, or a column in {@code where}. */
    record Bare(String name, int at) implements Term {}

    record Call(String function, boolean distinct, List<Term> arguments, int at) implements Term {}

    /** {@code at} is the place of the operator. */
    record Binary(Operator operator, Term left, Term right, int at) implements Term {}

    record IsNull(Term operand, int at) implements Term {}

    record Not(Term operand, int at) implements Term {}

    record And(List<Term> operands, int at) implements Term {}

    record Or(List<Term> operands, int at) implements Term {}

    enum Operator {
        EQUAL("="),
        NOT_EQUAL("!="),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">="),
        CONTAINS("contains"),
        STARTS_WITH("starts_with"),
        IN("in");

        private final String spelling;

        Operator(String spelling) {
            this.spelling = spelling;
        }

        static Operator of(String spelling) {
            for (Operator operator : values()) {
                if (operator.spelling.equals(spelling)) {
                    return operator;
                }
            }
            throw new IllegalArgumentException(spelling);
        }

        @Override
        public String toString() {
            return spelling;
        }
    }
}
