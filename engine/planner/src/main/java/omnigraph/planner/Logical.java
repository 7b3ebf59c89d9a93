package omnigraph.planner;

import java.util.List;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import org.jspecify.annotations.Nullable;

/** A relation in which everything that can be reordered has been pooled into a {@link Match}. */
sealed interface Logical {

    /** Extends each row of {@code input}, or one empty row, by each assignment that satisfies all the clauses. */
    record Match(@Nullable Logical input, List<Variable> variables, List<Clause> clauses) implements Logical {}

    /** {@code nodes} is as in {@link Choice}. */
    record Rank(Match input, Ranking ranking, Slot score, long nodes) implements Logical {}

    record Group(Logical input, Operation.Aggregate aggregate) implements Logical {}

    record Order(Logical input, Operation.Sort sort) implements Logical {}

    record Limit(Logical input, long rows) implements Logical {}

    sealed interface Clause {
        record Test(Expr predicate) implements Clause {}

        record Path(Relation.Traversal traversal) implements Clause {}

        record Block(Logical subquery, Relation.ApplyKind kind) implements Clause {}
    }

    /** What the relation itself gives a value to. */
    default Bindings binds() {
        return switch (this) {
            case Match(var input, var variables, var clauses) ->
                Bindings.union(variables.stream().map(Bindings::of))
                        .plus(Bindings.union(clauses.stream().map(Logical::binds)))
                        .plus(input == null ? Bindings.NONE : input.binds());
            case Group(var input, var aggregate) -> input.binds().plus(aggregate.binds());
            case Rank rank -> rank.input.binds().plus(Bindings.usedBy(rank.score));
            case Order(var input, var _) -> input.binds();
            case Limit(var input, var _) -> input.binds();
        };
    }

    /** What it mentions, whether bound here or in an outer row. */
    default Bindings mentions() {
        return switch (this) {
            case Match(var input, var _, var clauses) ->
                Bindings.union(clauses.stream().map(Logical::needs))
                        .plus(input == null ? Bindings.NONE : input.mentions());
            case Group(var input, var aggregate) -> input.mentions().plus(aggregate.reads());
            case Order(var input, var sort) -> input.mentions().plus(sort.reads());
            case Rank rank -> rank.input.mentions().plus(Bindings.of(rank.ranking.variable()));
            case Limit(var input, var _) -> input.mentions();
        };
    }

    /** What must have a value before the clause can be checked. */
    static Bindings needs(Clause clause) {
        return switch (clause) {
            case Clause.Test(var predicate) -> Bindings.usedBy(predicate);
            case Clause.Path(var path) -> Bindings.of(path.from()).plus(Bindings.of(path.to()));
            case Clause.Block(var subquery, var _) -> subquery.mentions().minus(subquery.binds());
        };
    }

    /** What has a value once it has been. */
    static Bindings binds(Clause clause) {
        return switch (clause) {
            case Clause.Test _ -> Bindings.NONE;
            case Clause.Path(var path) -> Bindings.of(path.edge());
            case Clause.Block(var subquery, var kind) ->
                kind == Relation.ApplyKind.SCALAR && subquery instanceof Group(var _, var aggregate)
                        ? aggregate.binds()
                        : Bindings.NONE;
        };
    }
}
