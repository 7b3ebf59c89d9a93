package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.external.AllowedBases;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExternalBlobRouteTest extends ServerFixture {
    private static final String CELL = "blob?entity=node&type=Film&id=a&property=video";

    private final AtomicInteger asked = new AtomicInteger();
    private HttpServer archive;
    private String base;

    @BeforeAll
    @Override
    void serve(@TempDir Path folder) {
        try {
            archive = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        archive.createContext("/films/a.mp4", exchange -> {
            asked.incrementAndGet();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        archive.start();
        base = "http://127.0.0.1:" + archive.getAddress().getPort() + "/films";
        graph = Graph.create(
                folder.resolve("films.omni"),
                "node Film { name: String @key  video: Blob? }",
                GraphOptions.defaults().withAllowedBases(AllowedBases.of(List.of(base))));
        server = TestServer.start(graph, Limits.defaults());
    }

    @AfterAll
    void stopArchive() {
        archive.stop(0);
    }

    @Test
    void aReferenceIsARedirectThatAsksNothingOfItsSource() throws IOException {
        Client client = as("writer");
        overwrite(client, base + "/a.mp4").ok();
        asked.set(0);

        Reply reply = client.get(CELL + "&snapshot=" + headCommit(), "If-Match: \"x\"", "Range: bytes=0-1");

        assertThat(reply.status()).isEqualTo(302);
        assertThat(reply.headers())
                .containsEntry("Location", base + "/a.mp4")
                .containsEntry("Cache-Control", "no-store")
                .containsEntry("Omnigraph-Snapshot-Id", headCommit())
                .doesNotContainKey("ETag");
        assertThat(as("drafter").get(CELL).refused(403, "forbidden", "read").headers())
                .doesNotContainKey("Location");
        client.post(CELL.replace("blob?", "blob/sign?"), "").refused(400, "bad_request", "only a reference");
        client.sendHead("DELETE", CELL, "If-Match: \"x\"").reply().refused(412, "precondition_failed", "");
        client.sendHead("DELETE", CELL, "If-Match: *").reply().ok();
        assertThat(asked).hasValue(0);
    }

    @Test
    void aMutationCopiesAndARefusalSaysWhoseFaultItIs() throws IOException {
        Client client = as("writer");
        insert(client, base + "/a.mp4").ok();
        assertThat(client.get(CELL).ok().headers()).containsKey("ETag");

        insert(client, base + "2/a.mp4").refused(400, "bad_request", "no allowed base");
        overwrite(client, base + "/b.mp4").refused(424, "external_blob_source", "404");
        Reply reply = insert(client, base + "/b.mp4").refused(424, "external_blob_source", "404");
        assertThat(reply.at("external_blob_source", "uri")).isEqualTo(base + "/b.mp4");
    }

    private static Reply overwrite(Client client, String uri) throws IOException {
        return client.post(
                "load/ndjson?mode=overwrite",
                "{\"type\":\"Film\",\"data\":{\"name\":\"a\",\"video\":\"%s\"}}".formatted(uri),
                "Content-Type: application/x-ndjson");
    }

    private static Reply insert(Client client, String uri) throws IOException {
        return client.post("mutate", """
                {"query": "query m($v: Blob) { insert Film { name: \\"a\\", video: $v } }", "params": {"v": "%s"}}
                """.formatted(uri));
    }
}
