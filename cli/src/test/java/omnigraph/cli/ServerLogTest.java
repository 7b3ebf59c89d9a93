package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.cli.Omnigraph.Server;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ServerLogTest {
    private static final String TOKEN = "token-to-keep-secret", SIGNING_KEY = "key-to-keep-secret-".repeat(2);
    private static final String FILES = "/graphs/files/";

    @TempDir
    Path folder;

    @Test
    void logsEachRequestAsJsonWithoutSecretsAndLoadsNothingUnasked() throws Exception {
        Graph.create(
                        folder.resolve("files.omni"),
                        "node File { name: String @key  bytes: Blob? }",
                        GraphOptions.defaults())
                .close();
        Path policy = Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                groups: {users: [zoë]}
                rules:
                  - {id: use, allow: {actors: {group: users}, actions: [read, change]}}
                """);
        Path tokens = Files.writeString(folder.resolve("tokens.json"), "{\"zoë\": \"%s\"}".formatted(TOKEN));
        var omnigraph = new Omnigraph(folder)
                .jvmOptions("-Xlog:class+load:file=classes.log")
                .env("LOG_FORMAT", "json")
                .env("LOG_LEVEL", "trace")
                .env("OMNIGRAPH_SERVER_BEARER_TOKENS_FILE", tokens.toString())
                .env("OMNIGRAPH_SERVER_URL_SIGNING_KEYS", SIGNING_KEY);

        String signed;
        Result stopped;
        try (Server server = omnigraph.serve("files.omni", "--policy", policy, "--access-log")) {
            String record = "{\"type\":\"File\",\"data\":{\"name\":\"body-secret\",\"bytes\":\"base64:aGk=\"}}";
            post(server, "load/ndjson", "application/x-ndjson", record, "loaded");
            post(server, "query", "application/json", "{\"body-secret\": 1}", "refused");
            String sign = "blob/sign?entity=node&type=File&id=body-secret&property=bytes";
            signed = post(server, sign, "application/json", "", "signed")
                    .get("url")
                    .asText();
            try (var http = HttpClient.newHttpClient()) {
                var request = HttpRequest.newBuilder(server.url(signed)).header("X-Request-Id", "fetched");
                assertThat(http.send(request.build(), BodyHandlers.ofString()).body())
                        .isEqualTo("hi");
            }
            server.send(FILES + "query", "application/json", "{}", "Authorization", "Bearer wrong-" + TOKEN);
            stopped = server.stop();
        }

        stopped.ok();
        assertThat(stopped.err())
                .doesNotContain(TOKEN, SIGNING_KEY, "body-secret", signed.substring(signed.lastIndexOf('=')));
        List<String> requests = new ArrayList<>();
        for (String line : stopped.err().lines().toList()) {
            JsonNode entry = Omnigraph.JSON.readTree(line);
            assertThat(entry.fieldNames()).toIterable().contains("time", "level", "logger", "message");
            if (entry.has("actor")) {
                requests.add("%s %s %s"
                        .formatted(
                                entry.get("request_id").asText(),
                                entry.get("actor").asText(),
                                entry.get("status")));
            }
        }
        assertThat(requests)
                .containsExactlyInAnyOrder("loaded zoë 200", "refused zoë 400", "signed zoë 200", "fetched zoë 200");
        assertThat(stopped.err()).contains("\"status\":401", "stopping");
        assertThat(Files.readAllLines(folder.resolve("classes.log")))
                .anyMatch(line -> line.contains("omnigraph.dataplane.monitor.Trail"))
                .noneMatch(line -> line.matches(".* io\\.(opentelemetry|micrometer|prometheus)\\..*"));
    }

    @Test
    void refusesAFormatThatItDoesNotKnow() throws Exception {
        Result result = new Omnigraph(folder).env("LOG_FORMAT", "xml").run("serve", "files.omni", "--unauthenticated");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("LOG_FORMAT must be one of text, json, but is 'xml'");
    }

    private static JsonNode post(Server server, String path, String type, String body, String id)
            throws IOException, InterruptedException {
        return Omnigraph.JSON.readTree(
                server.send(FILES + path, type, body, "Authorization", "Bearer " + TOKEN, "X-Request-Id", id)
                        .body());
    }
}
