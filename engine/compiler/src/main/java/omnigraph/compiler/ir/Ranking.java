package omnigraph.compiler.ir;

/** A way to score the nodes of one variable. */
public sealed interface Ranking {
    Variable variable();

    default boolean highestFirst() {
        return !(this instanceof Nearest);
    }

    /** One that scores each node by a property. */
    sealed interface Single extends Ranking {
        Expr.Field field();

        Expr query();

        @Override
        default Variable variable() {
            return field().variable();
        }
    }

    /** Squared Euclidean distance from a vector, or from embedded text. Keeps the closest {@code window} nodes. */
    record Nearest(Expr.Field field, Expr query, long window) implements Single {}

    record Bm25(Expr.Field field, Expr query) implements Single {}

    /** Reciprocal rank fusion. */
    record Fusion(Single first, Single second, Expr k) implements Ranking {
        @Override
        public Variable variable() {
            return first.variable();
        }
    }
}
