package omnigraph.bench.writes;

import static omnigraph.bench.JsonRoute.json;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Seaweed;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import omnigraph.bench.Workspace;
import omnigraph.bench.reads.HttpReader;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Work;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.store.ObjectStore;

/** Commits and reads over HTTP, on replicas whose store is behind a proxy that adds 30 ms to every request. */
public final class DistantRows {
    private static final Duration ROUND_TRIP = Duration.ofMillis(30);
    private static final List<Integer> WRITERS = List.of(1, 8, 64), READERS = List.of(64, 1000);
    private static final int REPLICAS = 3, PAGES = 1000, ENTRY_BYTES = 300;
    private static final String FOLDER = "replicas-commits";

    /** A second request in each commit would halve the rate. */
    private static final Target ONE_REQUEST = new Target(0.9, Also.NOTHING);

    private static final Target GROUPED = new Target(25, Also.NOTHING);

    private final Settings settings;
    private final Scoreboard scoreboard;
    private final Seaweed store;
    private final List<OurServer> servers = new ArrayList<>();
    private final AtomicLong commits = new AtomicLong();

    public DistantRows(Settings settings, Scoreboard scoreboard, Seaweed store) {
        this.settings = settings;
        this.scoreboard = scoreboard;
        this.store = store;
    }

    public void run() throws IOException, InterruptedException {
        Stream<String> rows = Stream.concat(
                WRITERS.stream().flatMap(writers -> Stream.of(commitRow(1, writers), commitRow(REPLICAS, writers))),
                READERS.stream().map(DistantRows::readRow));
        if (rows.noneMatch(settings::selects)) {
            return;
        }
        Path folder = Workspace.fresh(FOLDER);
        OurServer.init(folder, LinkGraph.SCHEMA, init -> store.keepGraph(folder, init));
        try (var proxy = new FaultProxy(store.port())) {
            var distant = new Seaweed(store.process(), proxy.port());
            for (int i = 0; i < REPLICAS; i++) {
                servers.add(start(folder, distant));
            }
            addPagesToRead();
            proxy.delay(ROUND_TRIP);
            compareCommits(distant);
            compareReads(folder, distant);
            NewPage.requireStored(HttpWriter.pages(servers.getLast()) - PAGES, commits.get(), 0);
        } finally {
            servers.forEach(OurServer::close);
        }
    }

    private void compareCommits(Seaweed distant) throws IOException, InterruptedException {
        ObjectStore objects =
                Root.parse("s3://bench/puts", distant.environment()).objects();
        Contender put =
                new Loop(1, 1, store.process()::cpu, () -> objects.putIfAbsent(NewPage.slug(), new byte[ENTRY_BYTES]));
        scoreboard.compare(commitRow(1, 1), writers(1, 1), "one conditional PUT", put, ONE_REQUEST);
        for (int count : WRITERS.subList(1, WRITERS.size())) {
            Target target = count == WRITERS.getLast() ? GROUPED : Target.NONE;
            scoreboard.compare(commitRow(1, count), writers(1, count), "one writer", writers(1, 1), target);
        }
        for (int count : WRITERS) {
            scoreboard.compare(
                    commitRow(REPLICAS, count),
                    writers(REPLICAS, count),
                    "one replica",
                    writers(1, count),
                    Target.NONE);
        }
    }

    private void compareReads(Path folder, Seaweed distant) throws IOException, InterruptedException {
        try (OurServer stale = start(folder, distant, "--max-staleness", "1s")) {
            for (int count : READERS) {
                scoreboard.compare(
                        readRow(count),
                        HttpReader.of(servers.getFirst()).contender(Work.POINT, PAGES, count),
                        "--max-staleness 1s",
                        HttpReader.of(stale).contender(Work.POINT, PAGES, count),
                        Target.NONE);
            }
        }
    }

    /** Each request goes to the next replica, as behind a balancer. */
    private Contender writers(int replicas, int count) {
        List<OurServer> used = servers.subList(0, replicas);
        return new Loop(
                count,
                1,
                () -> used.stream().map(server -> server.process().cpu()).reduce(Duration.ZERO, Duration::plus),
                () -> JsonRoute.of(used.get((int) (commits.getAndIncrement() % replicas)), "mutate")
                        .post(json(Map.of("query", NewPage.GQ, "params", NewPage.parameters()))));
    }

    private void addPagesToRead() throws IOException, InterruptedException {
        List<?> mutations = Stream.iterate(0, page -> page < PAGES, page -> page + 1)
                .map(page -> Map.of("params", Map.of("slug", LinkGraph.slug(page))))
                .toList();
        JsonRoute.of(servers.getFirst(), "transaction").post(json(Map.of("query", NewPage.GQ, "mutations", mutations)));
    }

    private OurServer start(Path folder, Seaweed at, String... options) throws IOException {
        return OurServer.start(folder, settings, OurServer.policyFor("default"), serve -> {
            at.keepGraph(folder, serve);
            serve.command().addAll(List.of(options));
        });
    }

    private static String commitRow(int replicas, int writers) {
        return "commits, %s, %d writing".formatted(replicas == 1 ? "1 replica" : replicas + " replicas", writers);
    }

    private static String readRow(int readers) {
        return "point reads, %d connections".formatted(readers);
    }
}
