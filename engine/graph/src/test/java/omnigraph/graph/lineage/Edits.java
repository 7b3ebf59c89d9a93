package omnigraph.graph.lineage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import omnigraph.graph.Graph;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** Random writes. There are few names and values, so that branches often meet on one entity, and sometimes agree. */
final class Edits {
    private static final int NAMES = 40;
    private static final int VALUES = 4;

    private final Random random;
    private int columnsNamed;

    /** What a write should leave, if that is valid, and how to make it. */
    record Edit(String label, Content result, BiFunction<Graph, WriteOptions, Commit> write) {}

    Edits(Random random) {
        this.random = random;
    }

    Edit next(Content now) {
        if (now.people().size() < 2) {
            return loadPeople(now, NAMES / 2);
        }
        return switch (random.nextInt(16)) {
            case 0 -> loadPeople(now, 1 + random.nextInt(NAMES / 2));
            case 1, 2, 3 -> loadPeople(now, 1);
            case 4 ->
                loadEdges(now, random.nextInt(4) == 0 ? LoadMode.OVERWRITE : LoadMode.MERGE, 1 + random.nextInt(12));
            case 5, 6, 7 -> loadEdges(now, LoadMode.MERGE, 1);
            case 8, 9 -> delete(now, pick(now.people()));
            default -> update(now, pick(now.people()));
        };
    }

    Edit migration(Content now) {
        Layout layout = now.layout();
        String name = "x" + columnsNamed++;
        Layout next = switch (layout.extras().isEmpty() ? 0 : random.nextInt(3)) {
            case 0 -> layout.adding(name);
            case 1 -> layout.dropping(pick(layout.extras()));
            default -> layout.renaming(pick(layout.extras()), name);
        };
        return new Edit(
                "migrate to " + next,
                now.under(next),
                (graph, on) ->
                        graph.applySchema(on, next.source(), DataLoss.ALLOWED).commit());
    }

    private Edit update(Content now, String person) {
        String column = pick(columns(now.layout()));
        String value = value(column);
        String literal = List.of("city", "email").contains(column) ? "\"" + value + "\"" : value;
        return mutation(
                "update Person set { %s: %s } where name = \"%s\""
                        .formatted(now.layout().nameOf(column), literal, person),
                now.edited(entities -> {
                    entities.put(person, new HashMap<>(entities.get(person)));
                    entities.get(person).put(column, value);
                }));
    }

    private static Edit delete(Content now, String person) {
        return mutation(
                "delete Person where name = \"%s\"".formatted(person),
                now.edited(entities ->
                        entities.keySet().removeIf(id -> Content.ends(id).contains(person))));
    }

    private Edit loadPeople(Content now, int count) {
        var loaded = new TreeMap<String, Map<String, String>>();
        for (int i = 0; i < count; i++) {
            Map<String, String> values = new HashMap<>();
            for (String column : columns(now.layout())) {
                if (random.nextInt(column.equals("email") ? 4 * count : 2) == 0) {
                    values.put(column, value(column));
                }
            }
            if (random.nextBoolean()) {
                values.put("photo", "pixels ".repeat(random.nextInt(VALUES)));
            }
            loaded.put("p" + random.nextInt(NAMES), values);
        }
        return load(LoadMode.MERGE, new Content(now.layout(), loaded), now.edited(entities -> entities.putAll(loaded)));
    }

    private Edit loadEdges(Content now, LoadMode mode, int count) {
        var loaded = new TreeMap<String, Map<String, String>>();
        for (int i = 0; i < count; i++) {
            loaded.put(pick(now.people()) + ">" + pick(now.people()), Map.of("since", value("since")));
        }
        return load(mode, new Content(now.layout(), loaded), now.edited(entities -> {
            entities.keySet().removeIf(id -> mode == LoadMode.OVERWRITE && Content.isEdge(id));
            entities.putAll(loaded);
        }));
    }

    private static Edit load(LoadMode mode, Content loaded, Content result) {
        return new Edit(
                "load " + mode + " " + loaded.entities(),
                result,
                (graph, on) ->
                        graph.load(on, mode, Records.write(loaded.named())).commit());
    }

    private static Edit mutation(String statement, Content result) {
        return new Edit(
                statement,
                result,
                (graph, on) -> graph.mutate(on, QueryRequest.of("query m() { " + statement + " }"))
                        .commit());
    }

    private static List<String> columns(Layout layout) {
        List<String> columns = new ArrayList<>(List.of("age", "city", "email"));
        layout.extras().forEach(extra -> columns.add(extra.identity()));
        return columns;
    }

    private String value(String column) {
        return Integer.toString(random.nextInt(column.equals("email") ? 3 * VALUES : VALUES));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
