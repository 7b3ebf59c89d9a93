package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Config;
import omnigraph.graph.schema.DataLoss;
import omnigraph.storage.Root;
import org.junit.jupiter.api.Test;

class McpCommandTest extends FerriesFixture {
    private static final Map<String, String> ADD = Map.of("query", "query q() { insert Pier { name: \"Birch\" } }");

    @Test
    void withoutWriteItOnlyReadsAndPrintsNothingButResponses() throws Exception {
        String head = graph.snapshot().commit().id();
        try (var pipe = McpPipe.start(new Omnigraph(folder).env("LOG_LEVEL", "debug"), "--target", "ferries.omni")) {
            JsonNode tools =
                    pipe.send(McpPipe.request(1, "tools/list", Map.of())).next();
            assertThat(tools.findValuesAsText("readOnlyHint")).containsOnly("true");
            assertThat(tools.findValue("graph")).isNull();
            assertThat(pipe.use("mutate", ADD).at("/error/error").asText()).contains("--write");
            assertThat(pipe.use("health", Map.of()).get("status").asText()).isEqualTo("ok");

            assertThat(pipe.send("not JSON").next().at("/error/code").asInt()).isEqualTo(-32700);
            JsonNode tooLong = pipe.send(McpPipe.call(5, "query", Map.of("query", "x".repeat(2 << 20))))
                    .next();
            assertThat(tooLong.get("id").asInt()).isEqualTo(5);
            assertThat(tooLong.at("/error/message").asText()).contains("json_body_max_bytes");

            // More than may be unanswered at once, and then the input ends.
            pipe.send("\r\n{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\r");
            for (int id = 0; id < 100; id++) {
                pipe.send(McpPipe.call(id, "branches_list", Map.of()));
            }
            assertThat(pipe.running().finish().ok().lines())
                    .hasSize(100)
                    .doesNotHaveDuplicates()
                    .allMatch(line -> line.contains("{\"branches\":[\"main\"]}"));
        }
        assertThat(graph.snapshot().commit().id()).isEqualTo(head);
    }

    @Test
    void onAClustersStorageItFollowsDeployments() throws Exception {
        Path cluster = Files.createDirectory(folder.resolve("cluster"));
        Files.writeString(
                cluster.resolve("cluster.yaml"), "{version: 1, graphs: {ferries: {schema: s.pg, queries: q.gq}}}");
        Files.writeString(cluster.resolve("s.pg"), "node Pier { name: String @key }");
        deploy(cluster, "first");
        try (var pipe = McpPipe.start(new Omnigraph(folder), "--target", cluster, "--graph", "ferries", "--write")) {
            assertThat(pipe.use("mutate", Map.of("name", "first"))
                            .path("affected_nodes")
                            .asInt())
                    .isEqualTo(1);
            assertThat(pipe.use("mutate", Map.of("name", "second"))
                            .path("status")
                            .asInt())
                    .isEqualTo(404);

            deploy(cluster, "second");
            assertThat(pipe.use("mutate", Map.of("name", "second"))
                            .path("affected_nodes")
                            .asInt())
                    .isEqualTo(1);
            deploy(cluster, "third");
            assertThat(pipe.use("queries", Map.of()).findValuesAsText("name")).containsExactly("third");
            pipe.running().finish().ok();
        }
    }

    @Test
    void theRelayPassesOnWhatTheServerRefuses() throws Exception {
        try (var pipe = relay(url(), "wrong-token")) {
            JsonNode refusal = pipe.use("schema", Map.of());
            assertThat(refusal.get("status").asInt()).isEqualTo(401);
            assertThat(refusal.at("/error/code").asText()).isEqualTo("unauthorized");

            server.close();
            assertThat(pipe.use("health", Map.of()).get("status").asInt()).isEqualTo(503);
        }
    }

    @Test
    void theRelayHangsUpOnACancelledReadAndOwnsUpToALostWrite() throws Exception {
        try (var silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                var pipe = relay("http://127.0.0.1:" + silent.getLocalPort(), TOKEN)) {
            pipe.send(McpPipe.call(2, "schema", Map.of()));
            try (Socket read = silent.accept()) {
                pipe.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":2}}");
                read.getInputStream().readAllBytes();
            }

            pipe.send(McpPipe.call(3, "mutate", ADD));
            try (Socket write = silent.accept()) {
                write.getInputStream().read();
            }
            JsonNode lost = pipe.next();
            assertThat(lost.get("id").asInt()).isEqualTo(3);
            assertThat(lost.findValue("code").asText()).isEqualTo("outcome_unknown");

            pipe.send(McpPipe.call(4, "schema", Map.of()));
            try (Socket proxy = silent.accept()) {
                proxy.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>".getBytes(UTF_8));
                assertThat(pipe.next().at("/result/isError").asBoolean()).isTrue();
            }
            assertThat(pipe.running().finish().ok()).isEmpty();
        }
    }

    private static void deploy(Path cluster, String query) throws IOException {
        Files.writeString(cluster.resolve("q.gq"), "query %s() { insert Pier { name: \"%1$s\" } }".formatted(query));
        Root root = Root.of(cluster);
        assertThat(Cluster.at(root)
                        .apply(Config.read(cluster, root), new Cluster.Order(null, null, DataLoss.ALLOWED))
                        .ok())
                .isTrue();
    }

    private McpPipe relay(String url, String token) throws IOException {
        return McpPipe.start(
                new Omnigraph(folder).env("OMNIGRAPH_BEARER_TOKEN", token),
                "--target",
                url,
                "--graph",
                "ferries",
                "--write");
    }
}
