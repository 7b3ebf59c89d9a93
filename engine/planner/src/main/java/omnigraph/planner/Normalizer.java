package omnigraph.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expressions;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.planner.Logical.Clause;

/** Turns IR into a {@link Logical} tree that is the same for every order of the same clauses. */
final class Normalizer {
    /** Bounds the time spent planning, and the depth of a running query's stack. */
    private static final int MAX_CLAUSES = 1024;

    private int clausesSeen;

    Logical normalize(Relation relation) {
        return switch (relation) {
            case Relation.Pattern _, Relation.Edges _, Relation.Filter _, Relation.Apply _ -> match(relation);
            case Relation.Aggregate(var input, var entityKeys, var valueKeys, var aggregations) ->
                new Logical.Group(
                        normalize(withoutScores(input)),
                        new Operation.Aggregate(
                                entityKeys,
                                valueKeys,
                                aggregations.stream().map(Normalizer::simplify).toList()));
            case Relation.Sort(var input, var keys) when keys.isEmpty() -> normalize(input);
            case Relation.Sort(var input, var keys) ->
                new Logical.Order(normalize(input), new Operation.Sort(keys, Operation.Sort.ALL));
            case Relation.Limit(Relation.Sort(Relation.Rank rank, var keys), long rows)
            when rows > 0 ->
                new Logical.Order(rank(rank, Math.min(rows, Choice.ALL - 1)), new Operation.Sort(keys, rows));
            case Relation.Limit(Relation.Sort(var input, var keys), long rows)
            when rows > 0 && !keys.isEmpty() -> new Logical.Order(normalize(input), new Operation.Sort(keys, rows));
            case Relation.Limit(var input, long rows) -> new Logical.Limit(normalize(input), rows);
            case Relation.Rank rank -> rank(rank, Choice.ALL);
        };
    }

    /** Where it only selects rows, {@code bm25} is a text filter. */
    private static Relation withoutScores(Relation relation) {
        return relation instanceof Relation.Rank(var input, Ranking.Bm25 bm25, var _)
                ? new Relation.Filter(input, filterOf(bm25))
                : relation;
    }

    private static Expr filterOf(Ranking.Bm25 bm25) {
        return new Expr.TextMatch(bm25.field(), bm25.query(), new Expr.Literal(0L, Scalar.I64));
    }

    private Logical rank(Relation.Rank rank, long nodes) {
        Logical.Match match = match(rank.input());
        List<Clause> clauses = new ArrayList<>(match.clauses());
        if (rank.ranking() instanceof Ranking.Bm25 bm25) {
            clauses.remove(new Clause.Test(filterOf(bm25)));
        }
        return new Logical.Rank(
                new Logical.Match(match.input(), match.variables(), clauses), rank.ranking(), rank.score(), nodes);
    }

    private Logical.Match match(Relation top) {
        List<Clause> clauses = new ArrayList<>();
        Relation relation = top;
        while (true) {
            if (relation instanceof Relation.Filter(var input, var predicate)) {
                addConjuncts(predicate, clauses);
                relation = input;
            } else if (relation instanceof Relation.Apply(var input, var subquery, var kind)) {
                add(new Clause.Block(normalize(subquery), kind), clauses);
                relation = input;
            } else if (relation instanceof Relation.Pattern(var nodes, var traversals)) {
                traversals.forEach(traversal -> add(new Clause.Path(traversal), clauses));
                return new Logical.Match(null, sortedVariables(nodes), sorted(clauses));
            } else if (relation instanceof Relation.Edges(var edge)) {
                return new Logical.Match(null, List.of(edge), sorted(clauses));
            } else {
                return new Logical.Match(normalize(relation), List.of(), sorted(clauses));
            }
        }
    }

    private void addConjuncts(Expr predicate, List<Clause> clauses) {
        if (predicate instanceof Expr.And(var operands)) {
            operands.forEach(operand -> addConjuncts(operand, clauses));
        } else if (predicate instanceof Expr.Not(Expr.Or(var operands))) {
            operands.forEach(operand -> addConjuncts(new Expr.Not(operand), clauses));
        } else if (predicate instanceof Expr.Not(Expr.Not(var operand))) {
            addConjuncts(operand, clauses);
        } else {
            add(new Clause.Test(predicate), clauses);
        }
    }

    private void add(Clause clause, List<Clause> clauses) {
        if (++clausesSeen > MAX_CLAUSES) {
            throw GraphException.limitExceeded("query_max_clauses", MAX_CLAUSES, clausesSeen);
        }
        clauses.add(clause);
    }

    private static List<Variable> sortedVariables(List<Variable> variables) {
        return variables.stream().sorted(Comparator.comparing(Spelling::typed)).toList();
    }

    private static List<Clause> sorted(List<Clause> clauses) {
        return clauses.stream()
                .map(clause -> Map.entry(Explain.spell(clause), clause))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** To count what is never null is to count rows, which reads no column. */
    private static Aggregation simplify(Aggregation aggregation) {
        Expr argument = aggregation.argument();
        boolean neverNull = argument != null && !Expressions.isNullable(argument);
        return aggregation.function() == Aggregation.Function.COUNT && neverNull
                ? new Aggregation(Aggregation.Function.COUNT, null, aggregation.slot())
                : aggregation;
    }
}
