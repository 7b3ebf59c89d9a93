package omnigraph.graph.exec;

import java.util.Arrays;
import omnigraph.compiler.ir.Expr;
import omnigraph.graph.index.ValueOrder;
import omnigraph.storage.column.TextColumn;

/** The six comparisons. Each common kind of operand has a loop of its own. */
final class Comparison extends Condition.Binary {
    private static final int LESS = TRUE;
    private static final int EQUAL = TRUE << 2;
    private static final int GREATER = TRUE << 4;

    private final ValueOrder order;
    /** The answers when left is less, equal and greater, two bits each, so that no loop branches on the data. */
    private final int answers;

    Comparison(Execution execution, Evaluator left, Evaluator right, Expr.Comparison operator, ValueOrder order) {
        super(execution, left, right);
        this.order = order;
        this.answers = switch (operator) {
            case EQUAL -> EQUAL;
            case NOT_EQUAL -> LESS | GREATER;
            case LESS -> LESS;
            case LESS_OR_EQUAL -> LESS | EQUAL;
            case GREATER -> GREATER;
            case GREATER_OR_EQUAL -> GREATER | EQUAL;
        };
    }

    @Override
    void test(View left, View right, int count, byte[] out) {
        if (order == ValueOrder.SIGNED && right.isConstant()) {
            testLongs(left, right.longs()[0], count, out);
        } else if (order == ValueOrder.SIGNED) {
            testLongs(left, right, count, out);
        } else if (order == ValueOrder.FLOAT) {
            testDoubles(left, right, count, out);
        } else if (order == ValueOrder.TEXT && answer(-1) == answer(1)) {
            testTextEquality(left, right, count, out);
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = answer(order.compare(left.column(), left.at(i), right.column(), right.at(i)));
            }
        }
    }

    /** The values that pass are one interval of the ring of longs, which a subtraction and one comparison test. */
    private void testLongs(View left, long constant, int count, byte[] out) {
        boolean less = answer(-1) == TRUE;
        boolean equal = answer(0) == TRUE;
        boolean greater = answer(1) == TRUE;
        // Each operator is "at most", "at least" or "equal to" the constant, or the opposite of one.
        long first = less != equal ? constant : Long.MIN_VALUE;
        long last = greater != equal ? constant : Long.MAX_VALUE;
        long limit = last - first + Long.MIN_VALUE;
        int flip = equal ? 1 : 0;
        long[] values = left.longs();
        int[] rows = left.rows();
        int base = left.base();
        for (int i = 0; i < count; i++) {
            int outside = isLess(limit, values[rows[i] - base] - first + Long.MIN_VALUE);
            out[i] = (byte) ((outside ^ flip) * TRUE);
        }
    }

    private void testLongs(View left, View right, int count, byte[] out) {
        long[] a = left.longs();
        long[] b = right.longs();
        for (int i = 0; i < count; i++) {
            long first = a[left.at(i)];
            long second = b[right.at(i)];
            out[i] = answer(isLess(second, first) - isLess(first, second));
        }
    }

    private void testDoubles(View left, View right, int count, byte[] out) {
        double[] a = left.doubles();
        double[] b = right.doubles();
        for (int i = 0; i < count; i++) {
            double first = a[left.at(i)];
            double second = b[right.at(i)];
            out[i] = answer(isLess(second, first) - isLess(first, second));
        }
    }

    private void testTextEquality(View left, View right, int count, byte[] out) {
        TextColumn a = left.text();
        TextColumn b = right.text();
        for (int i = 0; i < count; i++) {
            int first = left.at(i);
            int second = right.at(i);
            boolean equal =
                    Arrays.equals(a.utf8(), a.start(first), a.end(first), b.utf8(), b.start(second), b.end(second));
            out[i] = answer(equal ? 0 : 1);
        }
    }

    /** 1 or 0, by arithmetic, since the JIT would make {@code <} a branch that fails half the time. */
    private static int isLess(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> (Long.SIZE - 1));
    }

    /** Adding zero turns -0.0 into 0.0. Equal infinities give the same NaN both ways, and so come out equal. */
    private static int isLess(double a, double b) {
        return (int) (Double.doubleToRawLongBits(a - b + 0.0) >>> (Long.SIZE - 1));
    }

    private byte answer(int sign) {
        return (byte) (answers >> (2 * sign + 2) & 3);
    }
}
