package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Makes the OpenAPI document from its YAML, in which tags stand for what would be repeated:
 *
 * <ul>
 *   <li>{@code !ref Name} and {@code !params [a, b]} refer to components.
 *   <li>{@code !object} has exactly the keys given, and requires those that do not end in a tilde.
 *   <li>{@code !list} is an array of a named schema or of such objects.
 *   <li>{@code !json Name} is a response or an optional body, and {@code !body Name} a required one.
 *   <li>{@code !answers} is responses by status, or a 200 with a named schema. {@link OpenApiOperations} adds the errors.
 * </ul>
 */
final class OpenApiDocument extends SafeConstructor {
    private static final List<String> PARTS = List.of("api.yaml", "schemas.yaml", "paths.yaml");

    private OpenApiDocument(LoaderOptions options) {
        super(options);
        define("!ref", this::schema);
        define("!object", this::schema);
        define("!list", node -> ordered("type", "array", "items", schema(node)));
        define("!json", this::json);
        define("!body", node -> ordered("required", true, "content", content(node)));
        define("!answers", this::answers);
        define(
                "!params",
                node -> ((SequenceNode) node)
                        .getValue().stream()
                                .map(name -> reference("parameters", text(name)))
                                .toList());
    }

    /** Blocks. */
    static byte[] render() {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Map<String, Object> tree = new Yaml(new OpenApiDocument(options)).load(source());
        // Through text, so that what YAML aliases shared can now differ.
        var document = new JsonObject(new JsonObject(tree).encode());
        OpenApiOperations.complete(document.getJsonObject("paths"));
        document.getJsonObject("info").put("version", Release.HTTP_CONTRACT);
        return document.encode().getBytes(UTF_8);
    }

    private static String source() {
        var text = new StringBuilder();
        try {
            for (String part : PARTS) {
                text.append(Resources.toString(Resources.getResource(OpenApiDocument.class, "openapi/" + part), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void define(String tag, Function<Node, Object> meaning) {
        yamlConstructors.put(new Tag(tag), new AbstractConstruct() {
            @Override
            public Object construct(Node node) {
                return meaning.apply(node);
            }
        });
    }

    private Map<String, Object> schema(Node node) {
        if (!(node instanceof MappingNode fields)) {
            return reference("schemas", text(node));
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        List<String> required = new ArrayList<>();
        constructMapping(fields).forEach((key, value) -> {
            String name = key.toString();
            properties.put(name.replace("~", ""), value);
            if (!name.endsWith("~")) {
                required.add(name);
            }
        });
        Map<String, Object> object = ordered("type", "object", "properties", properties);
        object.put("required", required);
        object.put("additionalProperties", false);
        return object;
    }

    private Map<String, Object> answers(Node node) {
        Map<String, Object> responses = new TreeMap<>();
        if (node instanceof MappingNode byStatus) {
            constructMapping(byStatus).forEach((status, response) -> responses.put(status.toString(), response));
        } else {
            responses.put("200", json(node));
        }
        return responses;
    }

    private Map<String, Object> json(Node name) {
        return ordered("description", text(name), "content", content(name));
    }

    private Map<String, Object> content(Node name) {
        return Map.of("application/json", Map.of("schema", schema(name)));
    }

    static Map<String, Object> reference(String kind, String name) {
        return Map.of("$ref", "#/components/" + kind + "/" + name);
    }

    private static String text(Node scalar) {
        return ((ScalarNode) scalar).getValue();
    }

    /** Unlike {@code Map.of}, it gives every process the same bytes. */
    private static Map<String, Object> ordered(String first, Object firstValue, String second, Object secondValue) {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put(first, firstValue);
        map.put(second, secondValue);
        return map;
    }
}
