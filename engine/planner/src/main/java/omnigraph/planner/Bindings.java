package omnigraph.planner;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expressions;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import org.jspecify.annotations.Nullable;

/** An immutable set of variables and slots. */
public final class Bindings {
    public static final Bindings NONE = new Bindings(new BitSet());

    /** Variables have the even bits and slots the odd ones. */
    private final BitSet bits;

    private Bindings(BitSet bits) {
        this.bits = bits;
    }

    public static Bindings of(@Nullable Variable variable) {
        return variable == null ? NONE : single(2 * variable.id());
    }

    static Bindings union(Stream<Bindings> all) {
        return all.reduce(NONE, Bindings::plus);
    }

    public static Bindings usedBy(List<? extends Expr> expressions) {
        return union(expressions.stream().map(Bindings::usedBy));
    }

    public static Bindings usedBy(Expr expression) {
        return switch (expression) {
            case Expr.Literal _, Expr.Parameter _, Expr.Now _ -> NONE;
            case Slot slot -> single(2 * slot.id() + 1);
            case Expr.Field field -> of(field.variable());
            case Expr.TypeName(var variable) -> of(variable);
            case Expr.Identity(var variable) -> of(variable);
            case Expr.Convert _, Expr.Predicate _ -> usedBy(Expressions.operands(expression));
        };
    }

    private static Bindings single(int bit) {
        BitSet bits = new BitSet();
        bits.set(bit);
        return new Bindings(bits);
    }

    public Bindings plus(Bindings other) {
        BitSet sum = (BitSet) bits.clone();
        sum.or(other.bits);
        return new Bindings(sum);
    }

    public Bindings minus(Bindings other) {
        BitSet rest = (BitSet) bits.clone();
        rest.andNot(other.bits);
        return new Bindings(rest);
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public boolean contains(Variable variable) {
        return bits.get(2 * variable.id());
    }

    boolean containsAll(Bindings other) {
        for (int bit = other.bits.nextSetBit(0); bit >= 0; bit = other.bits.nextSetBit(bit + 1)) {
            if (!bits.get(bit)) {
                return false;
            }
        }
        return true;
    }

    public int[] variableIds() {
        return ids(0);
    }

    public int[] slotIds() {
        return ids(1);
    }

    private int[] ids(int parity) {
        return bits.stream()
                .filter(bit -> bit % 2 == parity)
                .map(bit -> bit / 2)
                .toArray();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bindings that && bits.equals(that.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }
}
