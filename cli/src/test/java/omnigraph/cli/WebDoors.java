package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static omnigraph.cli.Omnigraph.JSON;
import static omnigraph.cli.ParityTest.take;
import static omnigraph.cli.ParityTest.takeActor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;

/** The parity script's operations over HTTP and MCP, by a client that shares no code with the command line's. */
final class WebDoors implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String origin;

    WebDoors(String origin) {
        this.origin = origin;
    }

    ParityTest.Door mcp(String graph) {
        return (tool, arguments) -> {
            var request = request(takeActor(arguments));
            var call = Map.of(
                    "jsonrpc",
                    "2.0",
                    "id",
                    1,
                    "method",
                    "tools/call",
                    "params",
                    Map.of("name", tool, "arguments", arguments));
            JsonNode result = send(request, "POST", "/mcp?graph=" + graph, JSON.writeValueAsString(call))
                    .get("result");
            return result.at(result.path("isError").asBoolean() ? "/structuredContent/error" : "/structuredContent");
        };
    }

    ParityTest.Door http(String graph) {
        return (operation, arguments) -> {
            var request = request(takeActor(arguments));
            boolean isConditional = arguments.has("if_graph_commit");
            Map.of(
                            "if_graph_commit",
                            "Omnigraph-If-Graph-Commit",
                            "idempotency_key",
                            "Idempotency-Key",
                            "if_match",
                            "If-Match")
                    .forEach((key, header) -> {
                        if (arguments.has(key)) {
                            request.header(header, take(arguments, key));
                        }
                    });
            String[] route = route(operation, arguments).split(" ", 2);
            String path = "/graphs/" + graph + route[1] + (isConditional ? "/if-graph-commit" : "");
            if (route[0].equals("POST")) {
                return send(request, "POST", path, arguments.toString());
            }
            String query = arguments.properties().stream()
                    .map(field -> field.getKey() + "="
                            + URLEncoder.encode(field.getValue().asText(), UTF_8))
                    .collect(joining("&", "?", ""));
            return send(request, route[0], path + query, "");
        };
    }

    @Override
    public void close() {
        client.close();
    }

    private static String route(String operation, ObjectNode arguments) {
        return switch (operation) {
            case "query", "mutate" ->
                arguments.has("query") ? "POST /" + operation : "POST /queries/" + take(arguments, "name");
            case "load" -> "POST /load";
            case "schema", "diff" -> "GET /" + operation;
            case "branches_list" -> "GET /branches";
            case "branches_create" -> "POST /branches";
            case "branches_delete" -> "DELETE /branches/" + take(arguments, "name");
            case "branches_merge" -> "POST /branches/merge";
            case "branches_diff" -> "GET /branches/diff";
            case "commits_get" -> "GET /commits/" + take(arguments, "commit_id");
            case "blobs_clear" -> "DELETE /blob";
            default -> throw new AssertionError(operation);
        };
    }

    private static HttpRequest.Builder request(String token) {
        return HttpRequest.newBuilder()
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json");
    }

    private JsonNode send(HttpRequest.Builder request, String method, String path, String body)
            throws IOException, InterruptedException {
        request.uri(URI.create(origin + path)).method(method, BodyPublishers.ofString(body));
        return JSON.readTree(
                client.send(request.build(), BodyHandlers.ofString()).body());
    }
}
