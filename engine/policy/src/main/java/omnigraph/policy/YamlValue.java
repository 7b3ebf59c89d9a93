package omnigraph.policy;

import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A YAML node that knows its place. Scalars stay as typed, so an actor named {@code no} or {@code 007} is just that. */
public record YamlValue(Node node, String origin, String path) {

    public static YamlValue parse(String text, String origin) {
        Node root;
        try {
            root = new Yaml().compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            throw GraphException.invalidInput(place(origin, e.getProblemMark()) + ": invalid YAML: " + e.getProblem());
        } catch (YAMLException e) {
            throw GraphException.invalidInput(origin + ": invalid YAML: " + e.getMessage());
        }
        if (root == null) {
            throw GraphException.invalidInput(origin + ": the file is empty");
        }
        return new YamlValue(root, origin, "");
    }

    public String text() {
        if (!(node instanceof ScalarNode scalar)
                || isNull()
                || scalar.getValue().isBlank()) {
            throw error("expected a name");
        }
        return scalar.getValue();
    }

    /** A key with nothing after it is an empty list. */
    public List<YamlValue> items() {
        if (isNull()) {
            return List.of();
        }
        if (!(node instanceof SequenceNode sequence)) {
            throw error("expected a list, such as [a, b]");
        }
        List<Node> items = sequence.getValue();
        return IntStream.range(0, items.size())
                .mapToObj(i -> new YamlValue(items.get(i), origin, path + "[" + i + "]"))
                .toList();
    }

    /** A mapping whose keys the user chooses. */
    public Map<String, YamlValue> entries() {
        return entries(null);
    }

    /** A mapping with no keys but these. */
    public Fields fields(String... keys) {
        return new Fields(this, entries(List.of(keys)));
    }

    public record Fields(YamlValue owner, Map<String, YamlValue> values) {
        public @Nullable YamlValue optional(String key) {
            return values.get(key);
        }

        public YamlValue required(String key) {
            YamlValue value = values.get(key);
            if (value == null) {
                throw owner.error("the key '" + key + "' is missing");
            }
            return value;
        }
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    /** The file, line, column and keys. */
    public String place() {
        return place(origin, node.getStartMark()) + (path.isEmpty() ? "" : ": " + path);
    }

    public GraphException error(String problem) {
        return GraphException.invalidInput(place() + ": " + problem);
    }

    private Map<String, YamlValue> entries(@Nullable List<String> known) {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        if (isNull()) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw error("expected keys and values");
        }
        for (NodeTuple entry : mapping.getValue()) {
            var key = new YamlValue(entry.getKeyNode(), origin, path);
            String name = key.text();
            if (known != null && !known.contains(name)) {
                throw key.error("unknown key '" + name + "'; expected one of " + String.join(", ", known));
            }
            var value = new YamlValue(entry.getValueNode(), origin, path.isEmpty() ? name : path + "." + name);
            if (entries.put(name, value) != null) {
                throw key.error("the key '" + name + "' appears twice");
            }
        }
        return entries;
    }

    private boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    private static String place(String origin, Mark mark) {
        return origin + ":" + (mark.getLine() + 1) + ":" + (mark.getColumn() + 1);
    }
}
