package omnigraph.bench.writes;

import static omnigraph.bench.JsonRoute.json;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import omnigraph.bench.reads.HttpReader;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Stores;
import omnigraph.bench.reads.Work;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "writes",
        description = {
            "Small commits to a graph of 100,000 nodes and 1M edges. Needs wrk; fetches Neo4j.",
            "Rows are named like 'http queued 64', 'http keyed 1', 'larger update 1',",
            "'sustained keyed', 'beside 1-hop' and 'transaction'."
        })
public final class Writes implements Callable<Integer> {
    private static final Target BESIDE_A_WRITER = new Target(0.8, Also.NOTHING);
    private static final int READERS = 64;
    private static final int LARGE_TRANSACTION = 10_000, SMALL_TRANSACTION = 1_000;
    private static final String TRANSACTION_ROW = "transaction " + LARGE_TRANSACTION;

    @Option(names = "--burn-in", paramLabel = "<seconds>", description = "Light load that Neo4j gets before any row.")
    private int burnInSeconds = 180;

    @Option(names = "--sustain", paramLabel = "<seconds>", description = "Length of a sustained row.")
    private int sustainSeconds = 120;

    @Mixin
    private final Settings settings = new Settings();

    private final Scoreboard scoreboard = new Scoreboard(settings);

    @Override
    public Integer call() throws IOException, InterruptedException {
        var stores = new Stores(LinkGraph.atScale(settings.scale()));
        new CommitRows(settings, scoreboard, stores).run(Duration.ofSeconds(burnInSeconds));
        new GrowthRows(settings, scoreboard, stores).run(Duration.ofSeconds(sustainSeconds));
        readsBesideAWriter(stores);
        transactions(stores);
        scoreboard.print();
        return 0;
    }

    /** The reads alone have a server of their own, so that they pay nothing for what the writer leaves behind. */
    private void readsBesideAWriter(Stores stores) throws IOException, InterruptedException {
        if (Stream.of(Work.values()).map(Writes::besideRow).noneMatch(settings::selects)) {
            return;
        }
        int pages = stores.graph().pages();
        try (var written = OurServer.start(stores.copyOfOurs(), settings);
                var untouched = OurServer.start(stores.ours(), settings)) {
            for (Work work : Work.values()) {
                Contender readers = HttpReader.of(written).contender(work, pages, READERS);
                scoreboard.compare(
                        besideRow(work),
                        new SteadyWriter(JsonRoute.of(written, "mutate"), SteadyWriter.toLinkGraph(pages), readers),
                        "the same alone",
                        HttpReader.of(untouched).contender(work, pages, READERS),
                        BESIDE_A_WRITER);
            }
        }
    }

    private static String besideRow(Work work) {
        return "beside " + work.label();
    }

    /** Counts mutations, so a ratio near 1 means that a transaction costs what its size does. */
    private void transactions(Stores stores) throws IOException, InterruptedException {
        if (!settings.selects(TRANSACTION_ROW)) {
            return;
        }
        try (var server = OurServer.start(stores.copyOfOurs(), settings)) {
            var acknowledged = new AtomicLong();
            scoreboard.compare(
                    TRANSACTION_ROW,
                    transactionsOf(LARGE_TRANSACTION, server, acknowledged),
                    "transactions of " + SMALL_TRANSACTION,
                    transactionsOf(SMALL_TRANSACTION, server, acknowledged),
                    Target.NONE);
            NewPage.requireStored(HttpWriter.pages(server) - stores.graph().pages(), acknowledged.get(), 0);
        }
    }

    private static Contender transactionsOf(int size, OurServer server, AtomicLong acknowledged) {
        return new Loop(1, size, server.process()::cpu, () -> {
            List<?> mutations = Stream.generate(() -> Map.of("params", NewPage.parameters()))
                    .limit(size)
                    .toList();
            JsonRoute.of(server, "transaction").post(json(Map.of("query", NewPage.GQ, "mutations", mutations)));
            acknowledged.addAndGet(size);
        });
    }
}
