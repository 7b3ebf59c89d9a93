package omnigraph.bench.reads;

import java.util.Map;
import omnigraph.bench.JsonRoute;

/** Sends a reader's queries as calls of the MCP tool {@code query}. */
final class McpReader {
    private McpReader() {}

    static HttpReader beside(HttpReader plain) {
        JsonRoute route = plain.route();
        String graph = route.url().getPath().replaceFirst("/graphs/(.+)/query", "$1");
        return new HttpReader(
                new JsonRoute(route.server(), route.url().resolve("/mcp?graph=" + graph), route.headers()),
                plain.request().andThen(McpReader::call),
                "/result/structuredContent/rows");
    }

    private static Map<String, Object> call(Map<String, Object> arguments) {
        return Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", "query", "arguments", arguments));
    }
}
