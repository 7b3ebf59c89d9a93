package omnigraph.graph.lineage;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What one commit holds. A person's id is their name and an edge's is "from>to"; each has its values that are not null. */
record Content(Layout layout, Map<String, Map<String, String>> entities) {
    static final Content EMPTY = new Content(Layout.FIRST, Map.of());

    static boolean isEdge(String id) {
        return id.contains(">");
    }

    static List<String> ends(String id) {
        return List.of(id.split(">"));
    }

    Content edited(Consumer<Map<String, Map<String, String>>> edit) {
        var copy = new TreeMap<>(entities);
        edit.accept(copy);
        return new Content(layout, copy);
    }

    Content under(Layout other) {
        var kept = new TreeMap<String, Map<String, String>>();
        entities.forEach((id, values) -> {
            kept.put(id, new HashMap<>(values));
            kept.get(id).keySet().removeIf(column -> !other.has(column));
        });
        return new Content(other, kept);
    }

    /** The entities as the graph should give them, with the present names of their properties. */
    Map<String, Map<String, String>> named() {
        var named = new TreeMap<String, Map<String, String>>();
        entities.forEach((id, values) -> {
            named.put(id, new HashMap<>());
            values.forEach((column, value) -> named.get(id).put(layout.nameOf(column), value));
        });
        return named;
    }

    List<String> edges() {
        return entities.keySet().stream().filter(Content::isEdge).toList();
    }

    List<String> people() {
        return entities.keySet().stream().filter(id -> !isEdge(id)).toList();
    }

    boolean isValid() {
        List<String> emails = entities.values().stream()
                .map(values -> values.get("email"))
                .filter(Objects::nonNull)
                .toList();
        return emails.stream().distinct().count() == emails.size()
                && edges().stream().allMatch(edge -> entities.keySet().containsAll(ends(edge)))
                && edges().stream().collect(groupingBy(edge -> ends(edge).getFirst(), counting())).values().stream()
                        .allMatch(known -> known <= Layout.MOST_KNOWN);
    }
}
