package omnigraph.compiler.ir;

/** A way to score the nodes of one variable. */
public sealed interface Ranking {

    /** Squared Euclidean distance from a vector, or from embedded text. Keeps the closest {@code window} nodes. */
    record Nearest(Expr.Field field, Expr query, long window) implements Ranking {}

    record Bm25(Expr.Field field, Expr query) implements Ranking {}

    /** Reciprocal rank fusion. */
    record Fusion(Ranking first, Ranking second, Expr k) implements Ranking {}
}
