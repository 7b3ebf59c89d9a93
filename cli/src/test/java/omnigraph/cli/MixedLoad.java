package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.LongStream;

/** Clients that append rows, raise a counter on a condition, replace a Blob, and read all three. */
final class MixedLoad implements AutoCloseable {
    /** An entry has no key, so one that is written twice is there twice. */
    static final String SCHEMA = """
            node Entry { tag: String  padding: String }
            node Counter { name: String @key  value: I64 }
            node File { name: String @key  bytes: Blob? }
            """;

    private static final String ENTRIES = "entries", COUNTER = "counter", DRAFT = "draft";
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int DRAFT_BYTES = 100_000;

    /** Enough that replicas have something to fold. */
    private static final String PADDING = "x".repeat(4_000);

    private static final int PROGRESS = 3;

    final ClientHistory history = new ClientHistory();

    private final PatientClient client;
    private final List<Future<Void>> workers = new ArrayList<>();
    private final List<String> earlierCommits;

    /** Held shared during an append, so that none outlasts the setting that it began under. */
    private final ReadWriteLock appending = new ReentrantReadWriteLock(true);

    private volatile boolean stopping;
    private boolean keyed = true;
    private long drafts;

    private interface Step {
        void take() throws Exception;
    }

    MixedLoad(PatientClient client) throws IOException, InterruptedException {
        this.client = client;
        client.write(
                client.statement("mutate", "insert Counter { name: \"c\", value: 0 } insert File { name: \"draft\" }"));
        client.write(putDraft(0));
        earlierCommits = commits();
        for (Step step : List.<Step>of(
                this::append,
                this::append,
                this::increment,
                this::increment,
                this::replaceDraft,
                () -> countEntries(client),
                this::readDraft)) {
            var worker = new FutureTask<Void>(() -> {
                while (!stopping) {
                    step.take();
                    Thread.sleep(PAUSE);
                }
                return null;
            });
            workers.add(worker);
            Thread.startVirtualThread(worker);
        }
    }

    static String blob(String file) {
        return "blob?entity=node&type=File&property=bytes&id=" + file;
    }

    /** A proxy does not repeat a write without a key, so it cannot hide that one failed. */
    void appendWithKeys(boolean withKeys) throws Exception {
        appending.writeLock().lockInterruptibly();
        try {
            keyed = withKeys;
        } finally {
            appending.writeLock().unlock();
        }
        awaitProgress();
    }

    /** Until each series has been written and read a few more times. Fails if a client has. */
    void awaitProgress() throws Exception {
        long since = System.nanoTime();
        for (String series : List.of(ENTRIES, COUNTER, DRAFT)) {
            while (history.writes.stream()
                                    .filter(write -> write.start() > since
                                            && write.series().equals(series))
                                    .count()
                            < PROGRESS
                    || history.reads.stream()
                                    .filter(read -> read.start() > since
                                            && read.series().equals(series))
                                    .count()
                            < PROGRESS) {
                for (Future<Void> worker : workers) {
                    if (worker.isDone()) {
                        worker.get();
                    }
                }
                Thread.sleep(PAUSE);
            }
        }
    }

    void countEntries(PatientClient through) throws IOException, InterruptedException {
        read(ENTRIES, through, "match { $e: Entry } return { count($e) as value }");
    }

    /** Lets each client finish, and holds the history against what the graph then has. */
    List<String> finish() throws Exception {
        stopping = true;
        for (Future<Void> worker : workers) {
            worker.get();
        }
        List<String> effects = new ArrayList<>(
                client.rows("match { $e: Entry } return { $e.tag as tag }").findValuesAsText("tag"));
        LongStream.rangeClosed(1, readCounter()).forEach(value -> effects.add(COUNTER + value));
        LongStream.rangeClosed(1, readDraft()).forEach(version -> effects.add(DRAFT + version));
        List<String> commits = commits();
        commits.removeAll(earlierCommits);
        return history.faults(commits, effects);
    }

    @Override
    public void close() {
        workers.forEach(worker -> worker.cancel(true));
    }

    private void append() throws IOException, InterruptedException {
        String tag = UUID.randomUUID().toString();
        var insert =
                client.statement("mutate", "insert Entry { tag: \"%s\", padding: \"%s\" }".formatted(tag, PADDING));
        appending.readLock().lockInterruptibly();
        try {
            long start = System.nanoTime();
            note(ENTRIES, start, keyed ? client.write(insert) : client.json(insert), tag);
        } finally {
            appending.readLock().unlock();
        }
    }

    private void increment() throws IOException, InterruptedException {
        long value = readCounter();
        long start = System.nanoTime();
        JsonNode receipt = client.write(client.statement(
                "mutate", "update Counter set { value: %d } where value = %d".formatted(value + 1, value)));
        if (receipt.get("affected_nodes").asInt() > 0) {
            note(COUNTER, start, receipt, COUNTER + (value + 1));
        }
    }

    private void replaceDraft() throws IOException, InterruptedException {
        drafts++;
        long start = System.nanoTime();
        note(DRAFT, start, client.write(putDraft(drafts)), DRAFT + drafts);
    }

    private long readCounter() throws IOException, InterruptedException {
        return read(COUNTER, client, "match { $c: Counter } return { $c.value as value }");
    }

    private long readDraft() throws InterruptedException {
        long start = System.nanoTime();
        byte[] bytes = client.send(client.request(blob(DRAFT)));
        long version = ByteBuffer.wrap(bytes).getLong();
        history.reads.add(new ClientHistory.Read(DRAFT, start, System.nanoTime(), version));
        assertThat(Arrays.equals(bytes, draft(version)))
                .as("the bytes of draft " + version)
                .isTrue();
        return version;
    }

    private long read(String series, PatientClient through, String query) throws IOException, InterruptedException {
        long start = System.nanoTime();
        long value = through.rows(query).get(0).get("value").asLong();
        history.reads.add(new ClientHistory.Read(series, start, System.nanoTime(), value));
        return value;
    }

    private void note(String series, long start, JsonNode receipt, String effect) {
        history.writes.add(new ClientHistory.Write(
                series,
                start,
                System.nanoTime(),
                receipt.at("/commit/graph_commit_id").asText(),
                effect));
    }

    private List<String> commits() throws IOException, InterruptedException {
        return client.json(client.request("commits")).findValuesAsText("graph_commit_id");
    }

    private HttpRequest.Builder putDraft(long version) {
        return client.request(blob(DRAFT)).PUT(BodyPublishers.ofByteArray(draft(version)));
    }

    private static byte[] draft(long version) {
        byte[] bytes = new byte[DRAFT_BYTES];
        new Random(version).nextBytes(bytes);
        return ByteBuffer.wrap(bytes).putLong(version).array();
    }
}
