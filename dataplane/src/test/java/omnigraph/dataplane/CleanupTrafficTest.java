package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import org.junit.jupiter.api.Test;

/** Slow clients, and cleanups that give them no time. */
class CleanupTrafficTest extends BlobFixture {
    @Test
    void aQueryHoldsOffTheSweepUntilItsClientLeaves() throws Exception {
        load(IntStream.range(0, 2000)
                .mapToObj("{\"type\":\"Film\",\"data\":{\"name\":\"%0100d\",\"poster\":\"base64:\"}}\n"::formatted)
                .collect(Collectors.joining()));
        Client slow = as("reader");
        slow.sendPost("query", """
                {"query": "query q() { match { $a: Film $b: Film } return { $a.name as a, $b.name as b } }"}""").head().ok();

        assertThat(cleanup()).isEqualTo(Outcome.DEFERRED);

        slow.close();
        awaitRelease(server);
        assertThat(cleanup()).isEqualTo(Outcome.COMPLETED);
    }

    @Test
    void soDoesAnUploadUntilItEndsOrIsCutShort() throws Exception {
        String film = newFilm();
        Client finishing = startUpload(film);
        Client leaving = startUpload(film);

        assertThat(cleanup()).isEqualTo(Outcome.DEFERRED);

        leaving.close();
        finishing.sendChunk("end").sendChunk("").reply().ok();
        await(() -> cleanup() == Outcome.COMPLETED);
        assertThat(as("reader").get(video(film)).ok().body()).isEqualTo("start end");
    }

    @Test
    void aDownloadOutlivesItsFile() throws Exception {
        String video = "frame ".repeat(3_000_000);
        String film = filmOf(video);
        Client slow = as("reader");
        Reply head = slow.sendHead("GET", video(film)).head().ok();
        put(video(film), "cut").ok();

        await(() -> cleanup() == Outcome.COMPLETED);

        assertThat(slow.body(head).equals(video)).isTrue();
    }

    private Client startUpload(String film) throws IOException {
        Client client = as("writer").sendHead("PUT", video(film), "Transfer-Encoding: chunked", "Expect: 100-continue");
        assertThat(client.head().status()).isEqualTo(100);
        return client.sendChunk("start ");
    }

    private Outcome cleanup() {
        var options = CleanupOptions.keeping(1).withGrace(Duration.ZERO).withMaxWait(Duration.ZERO);
        return graph.maintenance().cleanup(options.confirmed()).outcome();
    }
}
