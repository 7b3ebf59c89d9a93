package omnigraph.compiler.ir;

import java.util.List;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import org.jspecify.annotations.Nullable;

/** A bag of rows. */
public sealed interface Relation {

    /**
     * One row for each assignment of {@code nodes} that satisfies every traversal.
     *
     * <p>Inside an {@link Apply}, traversals and expressions may also name the outer row's variables, which are not in
     * {@code nodes}. A pattern with no nodes and no traversals has one row.
     */
    record Pattern(List<Variable> nodes, List<Traversal> traversals) implements Relation {}

    /** Every edge of the variable's one type. */
    record Edges(Variable edge) implements Relation {}

    /** Keeps the rows for which {@code predicate} is true. */
    record Filter(Relation input, Expr predicate) implements Relation {}

    /** Evaluates {@code subquery} for each row of {@code input}. */
    record Apply(Relation input, Relation subquery, ApplyKind kind) implements Relation {}

    /**
     * One row for each distinct combination of keys, or exactly one row if there are no keys. Only the entity keys
     * and the slots stay visible. With no aggregations, this is {@code distinct}.
     */
    record Aggregate(
            Relation input, List<Variable> entityKeys, List<ValueKey> valueKeys, List<Aggregation> aggregations)
            implements Relation {}

    /** Keeps the rows that the ranking selects, and gives each its score. It does not order them. */
    record Rank(Relation input, Ranking ranking, Slot score) implements Relation {}

    /** Null is smallest. The keys include every tie break. */
    record Sort(Relation input, List<SortKey> keys) implements Relation {}

    record Limit(Relation input, long rows) implements Relation {}

    enum ApplyKind {
        /** Keeps the row if the subquery has any. */
        SEMI,
        /** Keeps the row if the subquery has none. */
        ANTI,
        /** Adds the slots of the subquery, an {@link Aggregate} without keys. */
        SCALAR
    }

    /**
     * Without an edge variable, the set of pairs whose shortest distance lies within the bounds. With one, a row for
     * each edge; the bounds are then 1.
     *
     * @param steps the ways to take one hop away from {@code from}. An undirected label gives two
     */
    record Traversal(Variable from, Variable to, @Nullable Variable edge, List<Step> steps, int minHops, int maxHops) {
        public static final int UNBOUNDED = Integer.MAX_VALUE;
    }

    /** Along edges of one type: {@code forward} from source to target, or else back. */
    record Step(EdgeType type, boolean forward) {
        public Step reversed() {
            return new Step(type, !forward);
        }
    }

    record ValueKey(Expr value, Slot slot) {}

    /** Without an argument, {@code COUNT} counts rows. */
    record Aggregation(Function function, @Nullable Expr argument, Slot slot) {
        public enum Function {
            COUNT,
            COUNT_DISTINCT,
            SUM,
            AVG,
            MIN,
            MAX
        }
    }

    record SortKey(Expr value, boolean descending) {}
}
