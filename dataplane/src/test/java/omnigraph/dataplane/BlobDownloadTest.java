package omnigraph.dataplane;

import static java.nio.file.StandardOpenOption.WRITE;
import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class BlobDownloadTest extends BlobFixture {
    /** More than the socket buffers between a server and a client that does not read. */
    private final String large = noise(16 << 20);

    private final Limits oneWorker = Limits.defaults().with(Limit.IO_THREADS, 1);

    @Test
    @EnabledOnOs(OS.LINUX)
    void rangesInTurnOnOneConnectionAreExactWhetherColdOrResident() throws Exception {
        String film = filmOf(large);
        var evict = new ProcessBuilder("dd", "if=" + objectOf(film), "iflag=nocache", "count=0", "status=none");
        assertThat(evict.start().waitFor()).isZero();

        Client client = as("reader");
        var random = new Random(2);
        for (int i = 0; i < 80; i++) {
            int length = (1 << random.nextInt(1, 21)) + random.nextInt(-1, 2);
            int start = random.nextInt(large.length() - length);
            Reply reply = client.get(video(film), "Range: bytes=" + start + "-" + (start + length - 1));
            assertSame(reply.body(), large.substring(start, start + length));
        }
        assertSame(client.get(video(film)).ok().body(), large);
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        String path = video(filmOf(large));
        Client client = as("reader");
        for (int i = 0; i < 40; i++) {
            client.sendHead("GET", path, "Range: bytes=" + i + "-" + (i * 20_000));
        }
        for (int i = 0; i < 40; i++) {
            assertSame(client.reply().body(), large.substring(i, i * 20_000 + 1));
        }
    }

    @Test
    void residentBytesNeedNoWorker() throws IOException {
        String path = video(filmOf(large));
        Server narrow = serverWith(oneWorker);
        Client client = as("reader", narrow);
        client.get(path).ok();

        occupyWorker(narrow);
        assertThat(client.get(path, "Range: bytes=-4096").body()).isEqualTo(large.substring(large.length() - 4096));
    }

    @Test
    void stalledClientsHoldNoWorkerAndLeaveNothingWhenTheyVanish() throws Exception {
        String path = video(filmOf(large));
        String unopened = video(filmOf("needs the worker"));
        Server narrow = serverWith(oneWorker);
        List<Client> stalled = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            stalled.add(as("reader", narrow));
            stalled.getLast().sendHead("GET", path).head().ok();
        }
        assertThat(as("reader", narrow).get(unopened).body()).isEqualTo("needs the worker");
        await(() -> graph.hosting().blobs().leases() == stalled.size());

        for (Client client : stalled) {
            client.close();
        }
        awaitRelease(narrow);
    }

    @Test
    void aClientThatVanishesDuringAColdReadLeavesNothing() throws Exception {
        String path = video(filmOf(large));
        Server narrow = serverWith(oneWorker);
        as("reader", narrow).sendHead("HEAD", path).head().ok();
        Semaphore worker = occupyWorker(narrow);

        Client client = as("reader", narrow).sendHead("GET", path);
        await(() -> narrow.engine().admission().downloads().inFlight() == 1);
        client.close();
        // Connections go round the event loops, so by the end of this the server has seen the client go.
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            as("reader", narrow).sendHead("HEAD", path).head().ok();
        }
        worker.release();
        awaitRelease(narrow);
    }

    @Test
    void aStalledClientIsDropped() throws Exception {
        String path = video(filmOf(large));
        Server strict = serverWith(Limits.defaults().with(Limit.STREAM_IDLE_SECONDS, 1));
        Client client = as("reader", strict);
        Reply head = client.sendHead("GET", path).head().ok();

        awaitRelease(strict);
        assertThatIOException().isThrownBy(() -> client.body(head));
    }

    @Test
    void aDownloadKeepsItsValueWhileTheCellIsReplacedAndItsObjectLeavesTheCache() throws IOException {
        String path = video(filmOf(large));
        Client client = as("reader");
        Reply head = client.sendHead("GET", path).head().ok();

        put(path, "newer").ok();
        graph.hosting().blobs().close();
        assertThat(as("reader").get(path).body()).isEqualTo("newer");
        assertSame(client.body(head), large);
    }

    @Test
    void aSourceThatFailsInMidBodyBreaksTheConnection() throws IOException {
        String film = filmOf(large);
        Client client = as("reader");
        Reply head = client.sendHead("GET", video(film)).head().ok();

        truncate(objectOf(film), 12 << 20);
        assertThatIOException().isThrownBy(() -> client.body(head));
        as("reader").get(video(film), "Range: bytes=-10").refused(500, "internal", "log");
    }

    @Test
    void aSourceThatFailsAtOnceIsAnErrorThatNamesNoPath() throws IOException {
        String film = filmOf("short");
        Path object = objectOf(film);
        Client client = as("reader");

        truncate(object, Files.size(object) - 1);
        Reply reply = client.get(video(film), "Range: bytes=0-1").refused(500, "internal", "log");
        assertThat(reply.body()).doesNotContain(object.getFileName().toString());
        assertThat(reply.headers()).doesNotContainKeys("Content-Range", "ETag");
        client.get(cell(film, "poster")).ok();
    }

    /** Until the result is released, or the test ends. */
    private Semaphore occupyWorker(Server at) {
        var free = new Semaphore(0);
        at.engine().io().shareOf("reader").execute(free::acquireUninterruptibly);
        closing((AutoCloseable) free::release);
        return free;
    }

    private static void truncate(Path object, long size) throws IOException {
        try (FileChannel file = FileChannel.open(object, WRITE)) {
            file.truncate(size);
        }
    }

    /** Without printing megabytes if they differ. */
    private static void assertSame(String actual, String expected) {
        assertThat(actual.length()).isEqualTo(expected.length());
        assertThat(actual.equals(expected)).as("the bytes are the same").isTrue();
    }
}
