package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.graph.reference.Links.Link;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Syntax.Binding;
import omnigraph.graph.reference.Syntax.Block;
import omnigraph.graph.reference.Syntax.Call;
import omnigraph.graph.reference.Syntax.Clause;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;
import omnigraph.graph.reference.Syntax.Filter;
import omnigraph.graph.reference.Syntax.Traversal;

/** Finds every assignment of variables that satisfies some clauses, one clause at a time. */
final class Matcher {
    private static final int MAX_STEPS = 200_000;

    private final Dataset data;
    private final Expressions expressions;
    private final IdentityHashMap<Traversal, Links> links = new IdentityHashMap<>();
    private int steps;

    Matcher(Dataset data, Expressions expressions) {
        this.data = data;
        this.expressions = expressions;
    }

    List<Map<String, Entity>> match(List<Clause> clauses, Map<String, Entity> outer) {
        Map<String, String> types = nodeTypes(clauses, outer);
        List<Clause> pending = new ArrayList<>(clauses);
        List<Map<String, Entity>> rows = List.of(outer);
        while (!pending.isEmpty() && !rows.isEmpty()) {
            Set<String> bound = rows.getFirst().keySet();
            pending.sort(Comparator.comparingInt(clause -> turn(clause, bound)));
            Clause clause = pending.removeFirst();
            rows = rows.stream()
                    .flatMap(row -> extend(row, clause, types).stream())
                    .toList();
        }
        return rows;
    }

    /** Filters and blocks wait for their variables. The rest of this order only keeps the loops short. */
    private static int turn(Clause clause, Set<String> bound) {
        return switch (clause) {
            case Binding binding -> bound.contains(binding.variable()) ? 0 : 2;
            case Traversal traversal -> bound.contains(traversal.left()) || bound.contains(traversal.right()) ? 1 : 3;
            case Filter(Expr condition) ->
                Expressions.parts(condition)
                                .anyMatch(part -> part instanceof Field field && !bound.contains(field.variable()))
                        ? 4
                        : 0;
            case Block _ -> 5;
        };
    }

    private List<Map<String, Entity>> extend(Map<String, Entity> row, Clause clause, Map<String, String> types) {
        return switch (clause) {
            case Filter(Expr condition) -> expressions.holds(condition, List.of(row)) ? List.of(row) : List.of();
            case Block(List<Clause> clauses, Expr test) ->
                expressions.holds(test, match(clauses, row)) ? List.of(row) : List.of();
            case Binding binding ->
                candidates(row, binding.variable(), types).stream()
                        .map(node -> with(row, binding.variable(), node))
                        .filter(extended -> hasFields(extended, binding))
                        .toList();
            case Traversal traversal -> traverse(row, traversal, types);
        };
    }

    private boolean hasFields(Map<String, Entity> row, Binding binding) {
        return binding.fields().entrySet().stream().allMatch(field -> {
            boolean list = data.schema()
                    .table(binding.table())
                    .properties()
                    .get(field.getKey())
                    .list();
            Call test =
                    new Call(list ? "contains" : "=", new Field(binding.variable(), field.getKey()), field.getValue());
            return expressions.holds(test, List.of(row));
        });
    }

    private List<Map<String, Entity>> traverse(
            Map<String, Entity> row, Traversal traversal, Map<String, String> types) {
        Links paths = links.computeIfAbsent(
                traversal, _ -> new Links(traversal, types.get(traversal.left()), types.get(traversal.right()), data));
        boolean fromLeft = !row.containsKey(traversal.right());
        String near = fromLeft ? traversal.left() : traversal.right();
        String far = fromLeft ? traversal.right() : traversal.left();
        List<Map<String, Entity>> rows = new ArrayList<>();
        for (Entity start : candidates(row, near, types)) {
            Map<String, Entity> started = with(row, near, start);
            for (Link link : paths.from(start, fromLeft)) {
                step();
                if (started.getOrDefault(far, link.node()).equals(link.node())) {
                    Map<String, Entity> ended = with(started, far, link.node());
                    rows.add(link.edge() == null ? ended : with(ended, traversal.edge(), link.edge()));
                }
            }
        }
        return rows;
    }

    private List<Entity> candidates(Map<String, Entity> row, String variable, Map<String, String> types) {
        return row.containsKey(variable) ? List.of(row.get(variable)) : data.all(types.get(variable));
    }

    private Map<String, Entity> with(Map<String, Entity> row, String variable, Entity entity) {
        step();
        Map<String, Entity> extended = new HashMap<>(row);
        extended.put(variable, entity);
        return extended;
    }

    private void step() {
        if (++steps > MAX_STEPS) {
            throw new NoVerdict("too many steps");
        }
    }

    /** Bindings give types, and traversals pass them on. If neither end has one, the left is the source. */
    private Map<String, String> nodeTypes(List<Clause> clauses, Map<String, Entity> outer) {
        Map<String, String> types = new HashMap<>();
        outer.forEach((variable, entity) -> types.put(variable, entity.table().name()));
        List<Traversal> pending = new ArrayList<>();
        for (Clause clause : clauses) {
            if (clause instanceof Binding binding) {
                types.put(binding.variable(), binding.table());
            } else if (clause instanceof Traversal traversal
                    && !traversal.labels().isEmpty()) {
                pending.add(traversal);
            }
        }
        while (!pending.isEmpty()) {
            pending.sort(
                    Comparator.comparing(next -> !types.containsKey(next.left()) && !types.containsKey(next.right())));
            Traversal traversal = pending.removeFirst();
            Table edge = data.schema().table(traversal.labels().getFirst());
            boolean backward =
                    edge.to().equals(types.get(traversal.left())) || edge.from().equals(types.get(traversal.right()));
            types.putIfAbsent(traversal.left(), backward ? edge.to() : edge.from());
            types.putIfAbsent(traversal.right(), backward ? edge.from() : edge.to());
        }
        return types;
    }
}
