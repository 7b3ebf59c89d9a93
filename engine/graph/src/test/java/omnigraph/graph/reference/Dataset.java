package omnigraph.graph.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Syntax.Delete;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;
import omnigraph.graph.reference.Syntax.Insert;
import omnigraph.graph.reference.Syntax.Mutation;
import omnigraph.graph.reference.Syntax.Update;
import omnigraph.graph.reference.Syntax.Write;

/** The entities of a graph, and what loads and mutations do to them. It checks no constraint. */
final class Dataset {
    private final Schema schema;
    private final Map<String, Map<String, Entity>> tables = new HashMap<>();
    private int generatedIds;

    Dataset(Schema schema) {
        this.schema = schema;
        schema.tables().forEach(table -> tables.put(table.name(), new LinkedHashMap<>()));
    }

    Schema schema() {
        return schema;
    }

    List<Entity> all(String table) {
        return List.copyOf(tables.get(table).values());
    }

    Entity get(String table, Object id) {
        return tables.get(table).get((String) id);
    }

    void merge(String jsonl) {
        jsonl.lines()
                .filter(line -> !line.isBlank())
                .map(Json::tree)
                .map(this::read)
                .forEach(this::put);
    }

    Entity read(JsonNode record) {
        Table table =
                schema.table(record.path(record.has("type") ? "type" : "edge").asText());
        JsonNode data = record.path("data");
        Map<String, Object> values = new HashMap<>();
        table.properties().forEach((name, type) -> values.put(name, Values.read(data.get(name), type)));
        if (table.isEdge()) {
            values.put("@src", record.get("from").asText());
            values.put("@dst", record.get("to").asText());
        }
        return entity(table, (record.has("id") ? record : data).path("id").textValue(), values);
    }

    /** Returns the entities affected. */
    List<Entity> apply(Mutation mutation, JsonNode arguments) {
        Expressions expressions = new Expressions(mutation, arguments);
        List<Entity> affected = new ArrayList<>();
        for (Write write : mutation.writes()) {
            switch (write) {
                case Insert(String table, Map<String, Expr> fields) -> {
                    Entity entity = entity(schema.table(table), null, evaluate(fields, expressions));
                    put(entity);
                    affected.add(entity);
                }
                case Update(String table, Map<String, Expr> fields, Expr where) -> {
                    for (Entity entity : matching(table, where, expressions)) {
                        entity.values().putAll(evaluate(fields, expressions));
                        affected.add(entity);
                    }
                }
                case Delete(String table, Expr where) -> {
                    for (Entity entity : matching(table, where, expressions)) {
                        delete(entity, affected);
                    }
                }
            }
        }
        return affected;
    }

    private void put(Entity entity) {
        tables.get(entity.table().name()).put(entity.id(), entity);
    }

    private void delete(Entity entity, List<Entity> deleted) {
        String name = entity.table().name();
        deleted.add(tables.get(name).remove(entity.id()));
        for (Table table : schema.edges()) {
            tables.get(table.name()).values().removeIf(edge -> {
                boolean incident = (table.from().equals(name) && entity.id().equals(edge.get("@src")))
                        || (table.to().equals(name) && entity.id().equals(edge.get("@dst")));
                return incident && deleted.add(edge);
            });
        }
    }

    private List<Entity> matching(String table, Expr where, Expressions expressions) {
        return all(table).stream()
                .filter(entity -> expressions.holds(where, List.of(Map.of(Field.BARE, entity))))
                .toList();
    }

    private static Map<String, Object> evaluate(Map<String, Expr> fields, Expressions expressions) {
        Map<String, String> endpoints = Map.of("from", "@src", "to", "@dst");
        Map<String, Object> values = new HashMap<>();
        fields.forEach(
                (name, expr) -> values.put(endpoints.getOrDefault(name, name), expressions.value(expr, List.of())));
        return values;
    }

    private Entity entity(Table table, String suppliedId, Map<String, Object> values) {
        if (table.key().isEmpty()) {
            return new Entity(table, suppliedId != null ? suppliedId : "generated " + generatedIds++, values);
        }
        List<String> members = new ArrayList<>(table.isEdge() ? List.of("@src", "@dst") : List.of());
        table.key().stream().filter(name -> !name.startsWith("@")).sorted().forEach(members::add);
        List<String> texts =
                members.stream().map(name -> Values.idText(values.get(name))).toList();
        String id = texts.size() == 1
                ? texts.getFirst()
                : Json.MAPPER.valueToTree(texts).toString();
        return new Entity(table, id, values);
    }
}
