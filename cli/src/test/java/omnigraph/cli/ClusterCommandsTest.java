package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ClusterCommandsTest {
    private static final Path EXAMPLE = Omnigraph.PROJECT.resolve("conf/cluster");

    @TempDir
    Path folder;

    @Test
    void deploysTheExampleAndGuardsItsGraph() throws IOException, InterruptedException {
        var cli = new Omnigraph(folder);
        assertThat(cli.run("cluster", "validate").err()).contains("cluster.yaml does not exist");
        assertThat(cli.run("cluster", "plan", "--config", EXAMPLE, "--target", "fleet")
                        .ok())
                .contains("create query.routes.late_stops", "6 changes");
        JsonNode applied =
                Omnigraph.JSON.readTree(cli.run("cluster", "apply", "--config", EXAMPLE, "--target", "fleet", "--json")
                        .ok());
        assertThat(applied.at("/deployment/result/graphs/routes").asText()).isEqualTo("applied");
        assertThat(cli.run("cluster", "status", "--target", "fleet", "--json").ok())
                .contains("\"next_sequence\":2", "\"lock_id\":null");

        Path schema = EXAMPLE.resolve("routes.pg");
        String graph = "fleet/graphs/routes.omni", add = "query q() { insert Stop { name: \"Pier\" } }";
        assertThat(cli.run("init", "fleet/graphs/more.omni", "--schema", schema).err())
                .contains("is inside the cluster");
        assertThat(cli.run("schema", "apply", "--target", graph, "--schema", schema, "--as", "default")
                        .err())
                .contains("only a deployment");
        assertThat(cli.run("serve", graph, "--unauthenticated", "--bind", "127.0.0.1:0")
                        .err())
                .contains("serve it with --cluster");
        assertThat(cli.run("mutate", "--target", graph, "-e", add).err())
                .contains("does not allow a caller without an actor");
        cli.run("mutate", "--target", graph, "-e", add, "--as", "default").ok();
    }

    @Test
    void servesTheExampleWithItsStoredQueries() throws IOException, InterruptedException {
        var cli = new Omnigraph(folder).env("OMNIGRAPH_SERVER_BEARER_TOKEN", "dummy");
        cli.run("cluster", "apply", "--config", EXAMPLE, "--target", "fleet").ok();
        assertThat(cli.run("queries", "list", "--target", "fleet", "--graph", "routes")
                        .ok())
                .contains("late_stops($minutes: I32)");
        assertThat(cli.run("queries", "validate", "--target", "fleet").ok()).contains("2 usable, 0 broken");
        try (var server = cli.serve("--cluster", "fleet");
                var http = HttpClient.newHttpClient()) {
            var request = HttpRequest.newBuilder(server.url("/graphs/routes/queries/late_stops"))
                    .header("Authorization", "Bearer dummy")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"params\": {\"minutes\": 5}}"))
                    .build();
            assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).body())
                    .contains("\"row_count\":0");
        }
    }
}
