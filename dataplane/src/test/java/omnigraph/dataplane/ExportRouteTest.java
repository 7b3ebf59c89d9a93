package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportRouteTest extends ServerFixture {
    /** Far more than the buffers between a server and a client that does not read. */
    private static final int BLOB_BYTES = 24 << 20;

    private static final Policy POLICY = Policy.parse("""
            version: 1
            groups: {readers: [reader], exporters: [other]}
            rules:
              - {id: read, allow: {actors: {group: readers}, actions: [read]}}
              - {id: export, allow: {actors: {group: exporters}, actions: [export]}}
            """, "policy.yaml");

    @Test
    void streamsWhatTheEmbeddedGraphWrites() throws IOException {
        Client client = as("other", serve(graph, Limits.defaults()));
        var expected = new ByteArrayOutputStream();
        graph.snapshot().export(List.of(), expected);

        for (String body : List.of("", "{}", "{\"branch\":\"main\",\"type_names\":[\"Dock\"]}")) {
            Reply reply = client.post("export", body).ok();
            assertThat(reply.headers())
                    .containsEntry("Content-Type", "application/x-ndjson")
                    .containsEntry("Transfer-Encoding", "chunked");
            assertThat(reply.body()).hasLineCount(TestServer.DOCKS).isEqualTo(expected.toString(UTF_8));
        }
        assertThat(client.post("export", "{\"type_names\":[\"Near\"]}").ok().body())
                .isEmpty();
    }

    @Test
    void refusesBeforeItAnswers200() throws IOException {
        Server served = serve(graph, Limits.defaults());
        Client client = as("other", served);

        as("reader", served).post("export", "{}").refused(403, "forbidden", "export");
        client.post("export", "{\"type_names\":[\"Dock\",\"Nope\"]}").refused(400, "bad_request", "Nope");
        client.post("export", "{\"type_names\":\"Dock\"}").refused(400, "bad_request", "array of strings");
        client.post("export", "{\"type_names\":[null]}").refused(400, "bad_request", "array of strings");
        client.post("export", "{\"types\":[]}").refused(400, "bad_request", "unknown key");
        client.post("export", "{\"branch\":\"nope\"}").refused(404, "not_found", "nope");
        assertThat(served.engine().admission().downloads().inFlight()).isZero();
        as("other", serve(graph, Limits.defaults().with(Limit.DOWNLOAD_INFLIGHT_MAX, 0)))
                .post("export", "{}")
                .refused(429, "too_many_requests", "download_inflight_max");
    }

    @Test
    void stalledClientsHoldNoWorkerAndLeaveNothingBehind(@TempDir Path folder) throws Exception {
        Server served = serve(withBlob(folder), Limits.defaults().with(Limit.READ_THREADS, 1));
        List<Client> stalled = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            stalled.add(as("other", served).sendPost("export", "{}"));
            stalled.getLast().head().ok();
        }

        assertThat(as("other", served).post("export", "{}").ok().body().length())
                .isGreaterThan(BLOB_BYTES);
        assertThat(served.engine().admission().downloads().inFlight()).isEqualTo(stalled.size());
        for (Client client : stalled) {
            client.close();
        }
        await(() -> served.engine().admission().inFlight() == 0);
    }

    @Test
    void aFailureInMidBodyAbortsTheConnection(@TempDir Path folder) throws Exception {
        Server served = serve(withBlob(folder), Limits.defaults());
        Client client = as("other", served).sendPost("export", "{}");
        Reply head = client.head().ok();
        try (Stream<Path> files = Files.walk(folder)) {
            Path object = files.filter(file -> file.toString().contains("/blobs/") && Files.isRegularFile(file))
                    .findAny()
                    .orElseThrow();
            try (var bytes = new RandomAccessFile(object.toFile(), "rw")) {
                bytes.seek(BLOB_BYTES - 1);
                bytes.write(1);
            }
        }

        assertThatThrownBy(() -> client.body(head)).isInstanceOf(IOException.class);
        await(() -> served.engine().admission().inFlight() == 0);
    }

    private Server serve(Graph exported, Limits limits) {
        return closing(TestServer.start(TestServer.TOKENS, limits, new ServedGraph("bikes", exported, POLICY)));
    }

    private Graph withBlob(Path folder) {
        Graph files = closing(Graph.create(folder, "node F { k: String @key  b: Blob? }", GraphOptions.defaults()));
        files.mutate(WriteOptions.DEFAULT, QueryRequest.of("query q() { insert F { k: \"a\" } }"));
        var bytes = new ByteArrayInputStream(new byte[BLOB_BYTES]);
        files.putBlob(WriteOptions.DEFAULT, BlobSelector.node("F", "a", "b"), bytes, null, BlobCondition.ALWAYS);
        return files;
    }
}
