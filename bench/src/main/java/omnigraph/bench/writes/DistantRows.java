package omnigraph.bench.writes;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import omnigraph.bench.reads.Stores;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;

/** Embedded commits with 30 ms added to every request of the store. */
record DistantRows(Settings settings, Scoreboard scoreboard, Stores stores) {
    private static final Duration ROUND_TRIP = Duration.ofMillis(30);
    private static final String ONE = "distant 1", ONE_KEYED = "distant keyed 1", MANY = "distant 64";
    private static final int MANY_WRITERS = 64;

    /** A second request in each commit would halve the rate. */
    private static final Target ONE_REQUEST = new Target(0.9, Also.NOTHING);

    private static final Target GROUPED = new Target(25, Also.NOTHING);
    private static final int ENTRY_BYTES = 300;

    void run() throws IOException, InterruptedException {
        if (Stream.of(ONE, ONE_KEYED, MANY).noneMatch(settings::selects)) {
            return;
        }
        var store = new DistantStore(ROUND_TRIP);
        Storage storage = store.before(Storage.local(OurServer.store(stores.copyOfOurs())));
        try (Graph graph = Graph.open(storage, GraphOptions.defaults())) {
            long pagesAtFirst = pages(graph);
            var commits = new AtomicLong();
            Loop.Step plain = () -> commit(graph, WriteOptions.DEFAULT, commits);
            Loop.Step keyed = () -> commit(graph, WriteOptions.DEFAULT.withIdempotencyKey(NewPage.slug()), commits);
            Contender put =
                    loop(1, () -> storage.objects().putIfAbsent("bench/" + NewPage.slug(), new byte[ENTRY_BYTES]));

            compareWithPut(ONE, loop(1, plain), put, store, commits);
            compareWithPut(ONE_KEYED, loop(1, keyed), put, store, commits);
            scoreboard.compare(MANY, loop(MANY_WRITERS, plain), "one writer", loop(1, plain), GROUPED);
            NewPage.requireStored(pages(graph) - pagesAtFirst, commits.get(), 0);
        }
    }

    private void compareWithPut(String row, Contender writer, Contender put, DistantStore store, AtomicLong commits)
            throws IOException, InterruptedException {
        if (!settings.selects(row)) {
            return;
        }
        scoreboard.compare(row, writer, "one conditional PUT", put, ONE_REQUEST);
        long requestsBefore = store.requests(), commitsBefore = commits.get();
        writer.measure(settings.measurement());
        scoreboard.note("%s: %d warm commits made %d requests."
                .formatted(row, commits.get() - commitsBefore, store.requests() - requestsBefore));
    }

    private static void commit(Graph graph, WriteOptions options, AtomicLong commits) {
        graph.mutate(options, QueryRequest.of(NewPage.GQ, NewPage.parameters()));
        commits.incrementAndGet();
    }

    private static long pages(Graph graph) {
        var rows = graph.snapshot().query(QueryRequest.of(NewPage.COUNT_GQ)).toList();
        return (Long) Objects.requireNonNull(rows.getFirst().get("pages"));
    }

    private static Contender loop(int threads, Loop.Step step) {
        return new Loop(
                threads,
                1,
                () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow(),
                step);
    }
}
