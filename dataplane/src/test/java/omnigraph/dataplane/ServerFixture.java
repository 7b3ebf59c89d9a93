package omnigraph.dataplane;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One graph and one server for a class of tests. Whatever else a test opens is closed after it. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerFixture {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    Graph graph;
    Server server;

    @BeforeAll
    void serve(@TempDir Path folder) {
        graph = TestServer.graph(folder);
        server = TestServer.start(graph, Limits.defaults());
    }

    @AfterEach
    void closeOpened() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
        graph.close();
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    Server serverWith(Limits limits) {
        return closing(TestServer.start(graph, limits));
    }

    Client as(String actor) throws IOException {
        return as(actor, server);
    }

    Client as(String actor, Server at) throws IOException {
        return closing(new Client(at.port(), actor));
    }

    String headCommit() {
        return graph.snapshot().commit().id();
    }
}
