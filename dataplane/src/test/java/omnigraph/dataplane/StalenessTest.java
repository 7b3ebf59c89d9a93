package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads over HTTP from one replica, of what another has written. */
class StalenessTest extends ServerFixture {
    private static final String QUERY = "/graphs/bikes/query", MUTATE = "/graphs/bikes/mutate";
    private static final Duration LONG = Duration.ofSeconds(10);

    private Root.Cloud root;
    private FaultProxy proxy;
    private Client writer;

    @BeforeEach
    void startWriter() throws IOException {
        root = TestStore.S3.freshRoot();
        proxy = closing(TestStore.S3.proxy());
        Graph written = closing(Graph.create(root, TestServer.SCHEMA, GraphOptions.defaults()));
        writer = as("writer", closing(TestServer.start(written, Limits.defaults())));
    }

    @Test
    void manyReadersOnOneThreadAllSeeTheLastCommit() throws IOException {
        Server replica = replica(Duration.ZERO);
        write("a");
        List<Client> readers = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            readers.add(as("reader", replica).sendPost(QUERY, find("a")));
        }

        for (Client reader : readers) {
            assertThat(reader.reply().ok().at("row_count")).isEqualTo(1);
        }
    }

    @Test
    void aStaleReplicaShowsTheCommitThatAReadNames() throws IOException {
        Client reader = as("reader", replica(LONG));
        String commit = write("a");

        assertThat(reader.post(QUERY, find("a"), "Omnigraph-Min-Commit: " + commit)
                        .ok()
                        .at("row_count"))
                .isEqualTo(1);

        write("b");
        assertThat(reader.post(QUERY, find("b"), "Omnigraph-Min-Commit: NoSuchCommit")
                        .ok()
                        .at("row_count"))
                .isEqualTo(1);
        reader.post(QUERY, find("b"), "Omnigraph-Min-Commit: \"a\"").refused(400, "bad_request", "one commit id");

        String newest = write("c");
        var agent = new McpClient(reader, "/mcp?graph=bikes", "Omnigraph-Min-Commit: " + newest);
        assertThat(agent.ok("commits_list").getString("head_commit_id")).isEqualTo(newest);
    }

    @Test
    void aStaleReplicaAnswersWithoutTheStoreButNotForACommitThatItLacks() throws IOException {
        Server replica = replica(LONG);
        String commit = write("a");
        proxy.cut();

        assertThat(as("reader", replica).post(QUERY, find("a")).ok().at("row_count"))
                .isEqualTo(0);
        assertThat(as("reader", replica)
                        .post(QUERY, find("a"), "Omnigraph-Min-Commit: " + commit)
                        .status())
                .isEqualTo(503);
    }

    private Server replica(Duration staleness) {
        Graph opened = closing(Graph.open(
                TestStore.S3.through(proxy, root), GraphOptions.defaults().withMaxStaleness(staleness)));
        return closing(TestServer.start(opened, Limits.defaults().with(Limit.READ_THREADS, 1)));
    }

    private String write(String code) throws IOException {
        return (String) writer.post(MUTATE, add(code, 1)).ok().at("commit", "graph_commit_id");
    }
}
