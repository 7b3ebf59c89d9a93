package omnigraph.graph.reference;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Type.Scalar;

/** Writes JSONL that breaks no constraint of a random schema. */
final class RandomRecords {
    private final Dice dice;
    private final RandomValues values;
    private final Dataset data;

    /** No tuple is ever used twice, which is simpler than knowing when it is free again. */
    private final Set<Object> uniqueTuples = new HashSet<>();

    RandomRecords(Dice dice, RandomValues values, Dataset data) {
        this.dice = dice;
        this.values = values;
        this.data = data;
    }

    /** Up to {@code size} nodes of each type and twice as many edges. Some replace entities that exist. */
    String generate(int size) {
        Dataset loaded = new Dataset(data.schema());
        List<String> lines = new ArrayList<>();
        for (Table table : data.schema().tables()) {
            List<String> sources = idsOf(table.from(), loaded);
            List<String> targets = idsOf(table.to(), loaded);
            if (dice.chance(4) || (table.isEdge() && (sources.isEmpty() || targets.isEmpty()))) {
                continue;
            }
            for (int left = dice.between(size / 2, table.isEdge() ? 2 * size : size); left > 0; left--) {
                ObjectNode record = record(table);
                if (table.isEdge()) {
                    record.put("from", endpoint(sources)).put("to", endpoint(targets));
                }
                Entity entity = loaded.read(record);
                if (loaded.get(table.name(), entity.id()) == null && claimsUniqueTuples(entity)) {
                    lines.add(record.toString());
                    loaded.merge(lines.getLast());
                }
            }
        }
        return String.join("\n", dice.shuffled(lines));
    }

    private ObjectNode record(Table table) {
        ObjectNode record = Json.MAPPER.createObjectNode().put(table.isEdge() ? "edge" : "type", table.name());
        if (table.key().isEmpty()) {
            record.put("id", dice.oneOf("a", "b", "～", "😀") + values.of(Type.of(Scalar.String)));
        }
        ObjectNode properties = record.putObject("data");
        table.properties().forEach((name, type) -> {
            Object value = values.of(type);
            if (value != null || dice.chance(50)) {
                properties.set(name, Json.MAPPER.valueToTree(RandomValues.json(value)));
            }
        });
        return record;
    }

    private List<String> idsOf(String table, Dataset loaded) {
        List<String> ids = new ArrayList<>();
        if (table != null) {
            List.of(data, loaded).forEach(source -> source.all(table).forEach(node -> ids.add(node.id())));
        }
        return ids;
    }

    /** The first two nodes are hubs, which also makes self-loops and parallel edges common. */
    private String endpoint(List<String> ids) {
        return dice.pick(dice.chance(15) ? ids.subList(0, Math.min(2, ids.size())) : ids);
    }

    private boolean claimsUniqueTuples(Entity entity) {
        return entity.table().uniques().stream().allMatch(fields -> {
            List<Object> tuple = fields.stream().map(entity::get).toList();
            return tuple.contains(null)
                    || uniqueTuples.add(List.of(entity.table().name(), fields, Values.groupKey(tuple)));
        });
    }
}
