package omnigraph.planner;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Variable;
import omnigraph.planner.Logical.Clause;
import org.jspecify.annotations.Nullable;

/** Describes a plan, one line for each node, parents first. */
public final class Explain {
    private final List<Line> lines = new ArrayList<>();
    private final Set<String> indexes = new LinkedHashSet<>();

    /** {@code tree} is {@code logical}, {@code physical}, or {@code plan} for a summary, which has no depth. */
    public record Line(String tree, @Nullable Integer depth, String node, String detail) {}

    private Explain() {}

    public static List<Line> of(Relation relation, Plan plan) {
        Explain explain = new Explain();
        explain.logical(new Normalizer().normalize(relation), 0);
        explain.physical(plan.stages(), 0);
        explain.lines.add(new Line("plan", null, "Estimate", estimate(plan.rows(), plan.cost())));
        explain.indexes.forEach(index -> explain.lines.add(new Line("plan", null, "Index", index)));
        return List.copyOf(explain.lines);
    }

    /** The whole clause as one text. */
    static String spell(Clause clause) {
        Explain explain = new Explain();
        explain.clause(clause, 0);
        return explain.lines.stream()
                .map(line -> line.node() + " " + line.detail())
                .collect(joining("\n"));
    }

    private void logical(Logical relation, int depth) {
        switch (relation) {
            case Logical.Match(var input, var variables, var clauses) -> {
                logicalLine(depth, "Match", Spelling.list(variables, Spelling::typed));
                clauses.forEach(clause -> clause(clause, depth + 1));
                if (input != null) {
                    logical(input, depth + 1);
                }
            }
            case Logical.Rank(var input, var ranking, var score, long nodes) -> {
                logicalLine(depth, "Rank", Spelling.of(ranking, score, nodes));
                logical(input, depth + 1);
            }
            case Logical.Group(var input, var aggregate) -> over(input, aggregate, depth);
            case Logical.Order(var input, var sort) -> over(input, sort, depth);
            case Logical.Limit(var input, long rows) -> over(input, new Operation.Limit(rows), depth);
        }
    }

    private void over(Logical input, Operation operation, int depth) {
        logicalLine(depth, name(operation), detail(operation));
        logical(input, depth + 1);
    }

    private void clause(Clause clause, int depth) {
        switch (clause) {
            case Clause.Test(var predicate) -> logicalLine(depth, "Test", Spelling.of(predicate));
            case Clause.Path(var path) -> logicalLine(depth, "Path", Spelling.of(path));
            case Clause.Block(var subquery, var kind) -> {
                logicalLine(depth, "Block", Spelling.lower(kind));
                logical(subquery, depth + 1);
            }
        }
    }

    private void logicalLine(int depth, String node, String detail) {
        lines.add(new Line("logical", depth, node, detail));
    }

    /** A stage's children are its inner plan, if it has one, and then the stage before it. */
    private void physical(List<Plan.Stage> stages, int top) {
        int depth = top;
        for (Plan.Stage stage : stages.reversed()) {
            Operation operation = stage.operation();
            String detail = detail(operation) + " (" + estimate(stage.rows(), stage.cost()) + ")";
            lines.add(new Line("physical", depth++, name(operation), detail));
            if (operation instanceof Operation.Apply apply) {
                physical(apply.subquery().stages(), depth);
            } else if (operation instanceof Operation.Join join) {
                physical(join.build().stages(), depth);
            } else if (operation instanceof Operation.Rank(var choice)) {
                restriction(choice, depth);
            } else if (operation instanceof Operation.Score(var choice)) {
                restriction(choice, depth);
            }
        }
    }

    private void restriction(Choice choice, int depth) {
        if (choice.restriction() instanceof Choice.Restricted(var test, var list)) {
            lines.add(new Line("physical", depth, "TestEach", choice.variable().toString()));
            physical(test.stages(), depth + 1);
            lines.add(new Line("physical", depth, "ListAll", choice.variable().toString()));
            physical(list.stages(), depth + 1);
        }
    }

    private static String estimate(double rows, double cost) {
        return String.format(Locale.ROOT, "rows %.0f, cost %.0f", Math.ceil(rows), Math.ceil(cost));
    }

    static String name(Operation operation) {
        if (operation instanceof Operation.Sort sort && sort.limit() != Operation.Sort.ALL) {
            return "TopK";
        }
        if (operation instanceof Operation.Join join) {
            return join.probeKeys().isEmpty() ? "CrossJoin" : "HashJoin";
        }
        return operation.getClass().getSimpleName();
    }

    private String detail(Operation operation) {
        return switch (operation) {
            case Operation.Scan(var variable) -> Spelling.typed(variable);
            case Operation.CountEntities(var variable) -> Spelling.typed(variable);
            case Operation.Collapse(var variable) -> variable.toString();
            case Operation.Lookup(var variable, var columns, var keys) ->
                using(variable, columns, "hash") + " for " + Spelling.list(keys, Spelling::of);
            case Operation.Range(var variable, var column, var bounds) ->
                using(variable, List.of(column), "sorted") + " for " + Spelling.list(bounds, Explain::bound);
            case Operation.Join(var variable, var _, var buildKeys, var probeKeys) ->
                Spelling.typed(variable)
                        + IntStream.range(0, buildKeys.size())
                                .mapToObj(i ->
                                        ", " + Spelling.of(buildKeys.get(i)) + " = " + Spelling.of(probeKeys.get(i)))
                                .collect(joining());
            case Operation.Search(var filter) ->
                Spelling.typed(filter.field().variable()) + " by " + Spelling.of(filter);
            case Operation.Rank(var choice) -> Spelling.of(choice.ranking(), choice.score(), choice.nodes());
            case Operation.Score(var choice) -> Spelling.of(choice.ranking(), choice.score(), choice.nodes());
            case Operation.Endpoint(var edge, var end, var node) -> node + " at " + edge + "." + end.name();
            case Operation.Expand(var path) -> Spelling.of(path);
            case Operation.Connect(var path) -> Spelling.of(path);
            case Operation.CountNeighbours(var path, var _) -> Spelling.of(path);
            case Operation.Filter(var predicate) -> Spelling.of(predicate);
            case Operation.Apply(var _, var kind) -> Spelling.lower(kind);
            case Operation.Aggregate(var entityKeys, var valueKeys, var aggregations) ->
                Stream.of(
                                entityKeys.stream().map(key -> "by " + key),
                                valueKeys.stream()
                                        .map(key -> "by " + Spelling.of(key.slot()) + " = " + Spelling.of(key.value())),
                                aggregations.stream().map(Spelling::of))
                        .flatMap(parts -> parts)
                        .collect(joining(", "));
            case Operation.Sort(var keys, long limit) ->
                (limit == Operation.Sort.ALL ? "by " : limit + " by ") + Spelling.list(keys, Spelling::of);
            case Operation.Limit(long rows) -> String.valueOf(rows);
        };
    }

    private String using(Variable variable, List<Property> columns, String kind) {
        EntityType type = variable.types().getFirst();
        String origin = Indexes.origin(type, columns);
        indexes.add(type.name() + " " + origin + ", " + kind);
        return Spelling.typed(variable) + " by " + origin;
    }

    private static String bound(Operation.Bound bound) {
        return (bound.prefix() ? "starts_with" : Spelling.of(bound.operator())) + " " + Spelling.of(bound.value());
    }
}
