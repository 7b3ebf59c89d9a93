package omnigraph.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A configuration of two graphs, {@code east} and {@code west}, in a folder that is also their storage root. */
@Timeout(60)
abstract class ClusterFixture {
    static final String SCHEMA = "node Stop { name: String @key  delay: I32? }";
    static final String YAML = """
    version: 1
    graphs:
      east: {schema: east.pg, queries: gq}
      west: {schema: west.pg}
    policies:
      data: {file: data.yaml, applies_to: [east]}
    """;
    static final Cluster.Order LOSING_DATA = new Cluster.Order(null, null, DataLoss.ALLOWED);

    @TempDir
    Path folder;

    Cluster cluster;

    @BeforeEach
    void configure() throws IOException {
        write("cluster.yaml", YAML);
        write("east.pg", SCHEMA);
        write("west.pg", SCHEMA);
        write("gq/stops.gq", "query stops() { match { $s: Stop } return { $s.name } }");
        write("data.yaml", """
    version: 1
    groups: {staff: [maya]}
    rules: [{id: all, allow: {actors: {group: staff}, actions: [read, change]}}]
    """);
        cluster = Cluster.at(Root.of(folder));
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    Config config() {
        return Config.read(folder, null);
    }

    Cluster.Applied apply() {
        return cluster.apply(config(), Cluster.Order.DEFAULT);
    }

    Path path(String id) {
        return folder.resolve("graphs/" + id + ".omni");
    }

    Graph open(String id) {
        return Graph.open(path(id), GraphOptions.defaults());
    }

    String schemaOf(String id) {
        try (Graph graph = open(id)) {
            return graph.snapshot().catalog().source();
        }
    }

    static void addStop(Graph graph, String actor) {
        graph.mutate(
                WriteOptions.DEFAULT.withActor(actor),
                QueryRequest.of("query add() { insert Stop { name: \"Pier\", delay: 3 } }"));
    }
}
