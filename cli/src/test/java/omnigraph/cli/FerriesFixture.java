package omnigraph.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The graph {@code ferries.omni} with one pier, and a server of it in this process, on which {@code agent} may work. */
@Timeout(120)
abstract class FerriesFixture {
    static final String TOKEN = "agent-token";

    @TempDir
    Path folder;

    Graph graph;
    Server server;

    @BeforeEach
    void serve() {
        graph = Graph.create(
                folder.resolve("ferries.omni"), "node Pier { name: String @key }", GraphOptions.defaults());
        graph.mutate(WriteOptions.DEFAULT, QueryRequest.of("query q() { insert Pier { name: \"Alder\" } }"));
        var served = new ServedGraph("ferries", graph, Policy.parse("""
                version: 1
                groups: {agents: [agent]}
                rules:
                  - {id: work, allow: {actors: {group: agents}, actions: [read, change]}}
                  - {id: steer, allow: {actors: {group: agents}, actions: [branch_create, branch_merge]}}
                """, "policy.yaml"));
        server = Server.start(new ServerConfig(
                "127.0.0.1",
                0,
                Credentials.tokens(Map.of("agent", TOKEN)),
                List.of(served),
                Limits.defaults(),
                Exposure.DEFAULT));
    }

    @AfterEach
    void stop() {
        server.close();
        graph.close();
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }
}
