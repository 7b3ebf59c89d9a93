package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import omnigraph.cluster.Cluster;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.log.CommitLog;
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
    void deploysWritesAndServesOnAnObjectStore() throws IOException, InterruptedException {
        var cli = new Omnigraph(folder).env("OMNIGRAPH_SERVER_BEARER_TOKEN", "dummy");
        TestStore.S3.environment().forEach(cli::env);
        Root root = TestStore.S3.freshRoot();
        cli.run("cluster", "apply", "--config", EXAMPLE, "--target", root).ok();
        assertThat(cli.run("init", root + "/graphs/more.omni", "--schema", EXAMPLE.resolve("routes.pg"))
                        .err())
                .contains("is inside the cluster at " + root);
        String add = "query q() { insert Stop { name: \"Pier\" } }";
        cli.run("mutate", "--target", root + "/graphs/routes.omni", "-e", add, "--as", "default")
                .ok();
        Files.writeString(folder.resolve("cluster.yaml"), "version: 1\nstorage: " + root);
        try (var server = cli.serve("--cluster", ".")) {
            String query = "{\"query\": \"query q() { match { $s: Stop } return { $s.name } }\"}";
            assertThat(server.send("/graphs/routes/query", "application/json", query, "Authorization", "Bearer dummy")
                            .body())
                    .contains("Pier");
        }
    }

    @Test
    void servesTheExampleWithItsStoredQueries() throws IOException, InterruptedException {
        var cli = new Omnigraph(folder).env("OMNIGRAPH_SERVER_BEARER_TOKEN", "dummy");
        cli.run("cluster", "apply", "--config", EXAMPLE, "--target", "fleet").ok();
        assertThat(cli.run("queries", "list", "--target", "fleet", "--graph", "routes")
                        .ok())
                .contains("late_stops($minutes: int)");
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

    @Test
    void anApplyThatIsKilledHalfwayIsSettledByItsId() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("stops.pg"), "node Stop { name: String @key }");
        Files.writeString(
                folder.resolve("cluster.yaml"),
                "version: 1\ngraphs: {east: {schema: stops.pg}, west: {schema: stops.pg}}");
        var cli = new Omnigraph(folder);
        Cluster cluster = Cluster.at(Root.of(folder));
        // While this process has the lock of its log, nobody can create the second graph.
        try (CommitLog west = CommitLog.local(folder.resolve("graphs/west.omni"))) {
            west.holdingOffRivals(() -> killOnceEastIsDeployed(cli));
        }
        assertThat(cli.run("cluster", "apply").exitCode()).isEqualTo(75);

        String id = cluster.status().outstandingId();
        JsonNode settled = cli.run("cluster", "apply", "--deployment-id", id, "--writers-stopped", "--json")
                .json();
        assertThat(settled.at("/result/graphs/east").asText()).isEqualTo("applied");
        assertThat(settled.at("/result/graphs/west").asText()).isEqualTo("not applied: the deployment was interrupted");
        assertThat(cluster.graphIds()).containsExactly("east");
        assertThat(cli.run("cluster", "apply").ok()).contains("west: applied").doesNotContain("east");
        assertThat(cluster.observe().graphs()).isEqualTo(Map.of("east", "in_sync", "west", "in_sync"));
    }

    private boolean killOnceEastIsDeployed(Omnigraph cli) {
        Path east = folder.resolve("graphs/east.omni");
        try (var apply = cli.start("cluster", "apply")) {
            while (!Graph.exists(east) || !isDeployed(east)) {
                assertThat(apply.process().isAlive()).isTrue();
                Thread.sleep(20);
            }
            return true;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean isDeployed(Path path) {
        try (Graph graph = Graph.open(path, GraphOptions.defaults())) {
            return graph.releases().active() != null;
        }
    }
}
