package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Server;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A concert hall's graph, which several processes write to. */
@Timeout(300)
abstract class SharedGraphFixture {
    private static final String SCHEMA = """
            node Seat { code: String @key  holder: String?  sold: I32?  @unique(holder) }
            node Receipt { seat: String }
            """;
    private static final String POLICY = """
            version: 1
            groups: {clerks: [ann, bob]}
            rules:
              - {id: sell, allow: {actors: {group: clerks}, actions: [read, change], branch_scope: any}}
            """;

    /** A receipt has no key, so a write that was applied twice leaves two. */
    static final String ISSUE = "query issue($seat: String) { insert Receipt { seat: $seat } }";

    @TempDir
    Path folder;

    Omnigraph omnigraph;

    /** A request by an actor, whose token is its name. */
    record Call(String route, String body, String actor, String key) {
        static Call of(String route, Object body) throws IOException {
            return new Call(route, JSON.writeValueAsString(body), "ann", "");
        }

        static Call mutation(String source, Map<String, ?> params) throws IOException {
            return of("mutate", Map.of("query", source, "params", params));
        }

        Call keyed(String newKey) {
            return new Call(route, body, actor, newKey);
        }

        Call by(String other) {
            return new Call(route, body, other, key);
        }

        HttpResponse<String> send(Server server) throws IOException, InterruptedException {
            return key.isEmpty()
                    ? server.send(path(), type(), body, "Authorization", "Bearer " + actor)
                    : server.send(path(), type(), body, "Authorization", "Bearer " + actor, "Idempotency-Key", key);
        }

        String ok(Server server) throws IOException, InterruptedException {
            HttpResponse<String> reply = send(server);
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            return reply.body();
        }

        /** Sends it on a connection of its own, which is reset when it is closed. */
        Socket start(Server server) throws IOException {
            var socket =
                    new Socket(InetAddress.getLoopbackAddress(), server.url("/").getPort());
            socket.setSoLinger(true, 0);
            String head = """
                    POST %s HTTP/1.1
                    Host: %s
                    Authorization: Bearer %s
                    Idempotency-Key: %s
                    Content-Type: %s
                    Content-Length: %s

                    """.formatted(path(), server.address(), actor, key, type(), body.length());
            socket.getOutputStream().write((head.replace("\n", "\r\n") + body).getBytes(UTF_8));
            return socket;
        }

        private String path() {
            return "/graphs/hall/" + route;
        }

        private String type() {
            return route.endsWith("ndjson") ? "application/x-ndjson" : "application/json";
        }
    }

    @BeforeEach
    void createGraph() throws IOException {
        Graph.create(folder.resolve("hall.omni"), SCHEMA, GraphOptions.defaults())
                .close();
        Files.writeString(folder.resolve("policy.yaml"), POLICY);
        omnigraph = new Omnigraph(folder)
                .env("OMNIGRAPH_SERVER_BEARER_TOKENS_JSON", "{\"ann\": \"ann\", \"bob\": \"bob\"}");
    }

    Server serve(String mode) throws IOException {
        return omnigraph.serve("hall.omni", "--policy", "policy.yaml", "--write-mode", mode);
    }

    static Call issue(String seat) throws IOException {
        return Call.mutation(ISSUE, Map.of("seat", seat));
    }

    Omnigraph.Running startIssuing(String seat, String... options) throws IOException {
        var command = List.of(
                "mutate",
                "--target",
                "hall.omni",
                "--json",
                "-e",
                ISSUE,
                "--params",
                JSON.writeValueAsString(Map.of("seat", seat)));
        return omnigraph.start(
                Stream.concat(command.stream(), Stream.of(options)).toArray());
    }

    Omnigraph.Result issueByCommand(String seat, String... options) throws IOException, InterruptedException {
        try (var command = startIssuing(seat, options)) {
            return command.finish();
        }
    }

    /** The code of an error that changed nothing. */
    static String refusal(HttpResponse<String> reply) throws IOException {
        JsonNode error = JSON.readTree(reply.body());
        assertThat(error.at("/disposition/effects").asText()).as(reply.body()).isEqualTo("none");
        return error.get("code").asText();
    }

    static int receipts(Server server) throws IOException, InterruptedException {
        return number(server, "match { $r: Receipt } return { count($r) as n }");
    }

    static String head(Server server) throws IOException, InterruptedException {
        return read(server, "match { $s: Seat } return { $s }")
                .get("graph_commit_id")
                .asText();
    }

    static int number(Server server, String query) throws IOException, InterruptedException {
        return read(server, query).requiredAt("/rows/0/n").asInt();
    }

    static JsonNode read(Server server, String query) throws IOException, InterruptedException {
        return JSON.readTree(
                Call.of("query", Map.of("query", "query q() { " + query + " }")).ok(server));
    }
}
