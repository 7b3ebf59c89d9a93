package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.storage.Programs;
import org.junit.jupiter.api.Test;

/** The official clients each do a whole task: read the schema, query, branch, mutate, diff and merge. */
class McpClientsTest extends FerriesFixture {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Map<String, Object> NAMES =
            Map.of("query", "query q() { match { $p: Pier } return { $p.name as name } order { name } }");

    @Test
    void javaOverHttp() {
        doTheTask(HttpClientStreamableHttpTransport.builder(url())
                .endpoint("/mcp?graph=ferries")
                .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + TOKEN))
                .build());
        assertMergedBy("agent");
    }

    @Test
    void javaThroughTheRelay() {
        List<String> command = new Omnigraph(folder).command("mcp", "--target", url(), "--graph", "ferries", "--write");
        var parameters = ServerParameters.builder(command.getFirst())
                .args(command.subList(1, command.size()))
                .env(Map.of("OMNIGRAPH_BEARER_TOKEN", TOKEN, "OMNIGRAPH_HOME", folder.toString(), "no_proxy", "*"))
                .build();
        doTheTask(new StdioClientTransport(parameters, McpJsonDefaults.getMapper()));
        assertMergedBy("agent");
    }

    @Test
    void typeScriptOverHttp() throws Exception {
        runTheScript(List.of(url() + "/mcp", TOKEN));
        assertMergedBy("agent");
    }

    @Test
    void typeScriptOnALocalGraph() throws Exception {
        runTheScript(new Omnigraph(folder).command("mcp", "--target", "ferries.omni", "--write", "--as", "local"));
        assertMergedBy("local");
    }

    private void assertMergedBy(String actor) {
        assertThat(graph.snapshot().commit().actor()).isEqualTo(actor);
    }

    private void runTheScript(List<String> arguments) throws Exception {
        // npm puts the SDK beside the conformance suite, whose program is in a folder of that package.
        Path suite = Programs.require("conformance").toRealPath();
        Path modules = suite.resolve("../../../..").normalize();
        var command = new ArrayList<>(List.of(
                Programs.require("node").toString(),
                Path.of(getClass().getResource("agent.cjs").toURI()).toString()));
        command.addAll(arguments);
        try (var node =
                new Omnigraph(folder).env("NODE_PATH", modules.toString()).exec(command)) {
            assertThat(node.finish().ok()).isEqualTo("done\n");
        }
    }

    private static void doTheTask(McpClientTransport transport) {
        try (McpSyncClient client = McpClient.sync(transport)
                .initializationTimeout(PATIENCE)
                .requestTimeout(PATIENCE)
                .build()) {
            assertThat(client.initialize().serverInfo().name()).isEqualTo("omnigraph");
            assertThat(client.listTools().tools()).hasSize(24);
            assertThat(client.listResources().resources()).hasSize(8);
            assertThat(call(client, "schema", Map.of()).get("schema_source").asText())
                    .contains("node Pier");

            call(client, "branches_create", Map.of("name", "draft"));
            String add = "query add($n: String) { insert Pier { name: $n } }";
            call(client, "mutate", Map.of("query", add, "params", Map.of("n", "Birch"), "branch", "draft"));
            assertThat(call(client, "query", NAMES).findValuesAsText("name")).containsExactly("Alder");

            JsonNode diff = call(client, "branches_diff", Map.of("source", "draft"));
            assertThat(diff.get("changes")).hasSize(1);
            assertThat(diff.at("/changes/0/id").asText()).isEqualTo("Birch");
            call(client, "branches_merge", Map.of("source", "draft"));
            assertThat(call(client, "query", NAMES).findValuesAsText("name")).containsExactly("Alder", "Birch");
            client.closeGracefully();
        }
    }

    private static JsonNode call(McpSyncClient client, String tool, Map<String, Object> arguments) {
        McpSchema.CallToolResult result = client.callTool(
                McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
        assertThat(result.isError()).as("%s", result).isFalse();
        return Omnigraph.JSON.valueToTree(result.structuredContent());
    }
}
