package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.disk.Disk;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest extends ServerFixture {
    private static final String SCHEMA = "node Dock { code: String @key  slots: I32?  note: String?  photo: Blob? }";

    /** More than the log has set aside, and than a load's body may hold in memory. */
    private static final int LARGE_CHARS = 600_000;

    private Disk disk;

    private interface Write {
        Reply send() throws IOException;
    }

    @BeforeAll
    @Override
    void serve(@TempDir Path folder) {
        disk = new Disk(folder);
        graph = Graph.create(disk.mount().top().resolve("bikes.omni"), SCHEMA, GraphOptions.defaults());
        server = TestServer.start(graph, Limits.defaults());
    }

    @Test
    void aMutation() throws IOException {
        String insert = """
                {"query": "query q($n: String) { insert Dock { code: $n } }", "params": {"n": "%s"}}""".formatted("x".repeat(LARGE_CHARS));
        isRefusedUntilThereIsSpace(() -> as("writer").post("mutate", insert));
    }

    @Test
    void aLoad() throws IOException {
        String docks = TestServer.docks("loaded", LARGE_CHARS / 260);
        isRefusedUntilThereIsSpace(() -> as("writer").post("load/ndjson?mode=append", docks));
    }

    @Test
    void anUpload() throws IOException {
        isRefusedUntilThereIsSpace(() -> as("writer")
                .sendHead("PUT", "blob?entity=node&type=Dock&id=known&property=photo", "Content-Length: 4")
                .send("JPEG")
                .reply());
    }

    private void isRefusedUntilThereIsSpace(Write write) throws IOException {
        as("writer").post("mutate", TestServer.add("known", 7)).ok();
        String before = headCommit();

        disk.setFull(true);
        Reply refusal = write.send();
        Reply read = as("reader").post("query", TestServer.find("known"));
        disk.setFull(false);

        refusal.refused(507, "insufficient_storage", "the graph's disk is full");
        assertThat(refusal.body()).doesNotContain("bikes.omni");
        assertThat(read.ok().body()).contains("\"slots\":7");
        assertThat(headCommit()).isEqualTo(before);
        write.send().ok();
        assertThat(headCommit()).isNotEqualTo(before);
    }
}
