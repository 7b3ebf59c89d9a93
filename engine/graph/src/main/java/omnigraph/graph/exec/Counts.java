package omnigraph.graph.exec;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/**
 * Arithmetic on numbers of matches. Paths are counted without being listed, so there can be more than a long holds.
 * Such a count sticks at {@link #TOO_MANY}, which is an error only if it reaches a result that depends on it.
 */
final class Counts {
    private static final long TOO_MANY = Long.MAX_VALUE;

    private Counts() {}

    static long add(long first, long second) {
        long sum = first + second;
        return sum < 0 ? TOO_MANY : sum;
    }

    static long multiply(long first, long second) {
        long product = first * second;
        return product < 0 || Math.multiplyHigh(first, second) != 0 ? TOO_MANY : product;
    }

    static long exact(long count) {
        if (count == TOO_MANY) {
            throw new GraphException(ErrorCode.LIMIT_EXCEEDED, "an aggregate has more matches than an I64 can count");
        }
        return count;
    }
}
