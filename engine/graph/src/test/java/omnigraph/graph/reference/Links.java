package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Syntax.Traversal;

/** Where one traversal leads, from its left end or from its right. */
final class Links {
    /** {@code edge} is null if the traversal names none. */
    record Link(Entity edge, Entity node) {}

    private final Traversal traversal;
    private final Map<Entity, List<Link>> rightward = new HashMap<>();
    private final Map<Entity, List<Link>> leftward = new HashMap<>();

    Links(Traversal traversal, String leftType, String rightType, Dataset data) {
        this.traversal = traversal;
        List<Table> tables = traversal.labels().isEmpty()
                ? data.schema().edges().stream()
                        .filter(table -> table.joins(leftType, rightType))
                        .toList()
                : traversal.labels().stream().map(data.schema()::table).toList();
        for (Table table : tables) {
            boolean forward = table.from().equals(leftType);
            for (Entity edge : data.all(table.name())) {
                Entity source = data.get(table.from(), edge.get("@src"));
                Entity target = data.get(table.to(), edge.get("@dst"));
                if (forward) {
                    add(source, edge, target);
                }
                if (!forward || (traversal.undirected() && !source.equals(target))) {
                    add(target, edge, source);
                }
            }
        }
    }

    private void add(Entity left, Entity edge, Entity right) {
        rightward.computeIfAbsent(left, _ -> new ArrayList<>()).add(new Link(edge, right));
        leftward.computeIfAbsent(right, _ -> new ArrayList<>()).add(new Link(edge, left));
    }

    List<Link> from(Entity start, boolean fromLeft) {
        Map<Entity, List<Link>> steps = fromLeft ? rightward : leftward;
        if (traversal.edge() != null) {
            return steps.getOrDefault(start, List.of());
        }
        List<Link> reached = new ArrayList<>();
        Set<Entity> seen = new LinkedHashSet<>();
        List<Entity> frontier = List.of(start);
        for (int distance = 1; distance <= traversal.max() && !frontier.isEmpty(); distance++) {
            frontier = frontier.stream()
                    .flatMap(node -> steps.getOrDefault(node, List.of()).stream())
                    .map(Link::node)
                    .filter(seen::add)
                    .toList();
            // Only now, because the start reaches itself by a self-loop but never around a cycle.
            seen.add(start);
            if (distance >= traversal.min()) {
                frontier.forEach(node -> reached.add(new Link(null, node)));
            }
        }
        return reached;
    }
}
