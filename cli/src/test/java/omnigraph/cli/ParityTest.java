package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.cluster.Cluster;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Takes {@code parity.script} through every door, each onto a graph of its own. All give what the script expects, and
 * those that speak JSON give the same bodies.
 */
class ParityTest extends HallFixture {
    /** Does what the MCP tool of this name does, and gives the body of the answer or of the error. */
    interface Door {
        JsonNode call(String operation, ObjectNode arguments) throws IOException, InterruptedException;
    }

    @Override
    List<String> graphs() {
        return List.of("embedded", "http", "mcp", "direct", "served");
    }

    @TestFactory
    Stream<DynamicTest> everyDoorAgrees() throws IOException {
        Graph graph = Cluster.openGraph(Cluster.at(Root.of(storage)).placeOf("embedded"), GraphOptions.defaults());
        var web = new WebDoors(url());
        Door embedded = new EmbeddedDoor(graph), http = web.http("http");
        Map<String, Door> others = Map.of(
                "MCP", web.mcp("mcp"),
                "a direct command", new CommandDoor(this, direct("direct")),
                "a served command", new CommandDoor(this, served("served")));
        return Resources.readLines(Resources.getResource(getClass(), "parity.script"), UTF_8).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> dynamicTest(line, () -> {
                    String[] step = line.split(" \\| ", -1);
                    JsonNode expected = JSON.readTree(step[2]), body = call(http, step);
                    assertThat(partOf(body, expected)).as("HTTP: %s", body).isEqualTo(expected);
                    JsonNode result = call(embedded, step);
                    assertThat(partOf(result, expected))
                            .as("embedded: %s", result)
                            .isEqualTo(expected);
                    for (var door : others.entrySet()) {
                        assertThat(masked(call(door.getValue(), step).toString()))
                                .as(door.getKey())
                                .isEqualTo(masked(body.toString()));
                    }
                }))
                .onClose(graph::close)
                .onClose(web::close);
    }

    private static JsonNode call(Door door, String[] step) throws IOException, InterruptedException {
        var body = (ObjectNode) door.call(step[0], (ObjectNode) JSON.readTree(step[1]));
        // It names the door's own graph.
        return body.without("uri");
    }

    /** Without the keys that are not expected, at any depth. */
    private static JsonNode partOf(JsonNode actual, JsonNode expected) {
        if (actual.isObject() && expected.isObject()) {
            ObjectNode part = JSON.createObjectNode();
            expected.properties()
                    .forEach(field -> part.set(field.getKey(), partOf(actual.path(field.getKey()), field.getValue())));
            return part;
        }
        if (actual.isArray() && expected.isArray()) {
            ArrayNode items = JSON.createArrayNode();
            actual.forEach(item -> items.add(partOf(item, expected.path(items.size()))));
            return items;
        }
        return actual;
    }

    /** Takes an argument out. Null if there is none. */
    static String take(ObjectNode arguments, String key) {
        JsonNode value = arguments.remove(key);
        return value == null ? null : value.isTextual() ? value.asText() : value.toString();
    }

    static String takeActor(ObjectNode arguments) {
        return requireNonNullElse(take(arguments, "actor"), "ann");
    }
}
