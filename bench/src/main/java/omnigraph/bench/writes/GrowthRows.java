package omnigraph.bench.writes;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Wrk;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Stores;

/** Whether commits slow down on a larger graph, or as they pile up. */
record GrowthRows(Settings settings, Scoreboard scoreboard, Stores stores) {
    private static final int LARGER = 10, MANY_WRITERS = 64, STRETCHES = 6;
    private static final List<Integer> WRITERS = List.of(1, MANY_WRITERS);

    void run(Duration sustained) throws IOException, InterruptedException {
        onALargerGraph();
        withoutAPause("sustained plain", false, sustained);
        withoutAPause("sustained keyed", true, sustained);
    }

    private void onALargerGraph() throws IOException, InterruptedException {
        if (WRITERS.stream().map(GrowthRows::largerRow).noneMatch(settings::selects)) {
            return;
        }
        var larger = new Stores(LinkGraph.atScale(LARGER * settings.scale()));
        try (var largeServer = OurServer.start(larger.copyOfOurs(), settings);
                var smallServer = OurServer.start(stores.copyOfOurs(), settings)) {
            HttpWriter large = HttpWriter.of(largeServer), small = HttpWriter.of(smallServer);
            for (int writers : WRITERS) {
                scoreboard.compare(
                        largerRow(writers),
                        large.contender(writers, false),
                        "a tenth of the graph",
                        small.contender(writers, false),
                        Target.NONE);
            }
        }
    }

    private static String largerRow(int writers) {
        return "larger " + writers;
    }

    /** Other rows rest between measurements, which would hide folds and checkpoints that fall behind. */
    private void withoutAPause(String row, boolean keyed, Duration length) throws IOException, InterruptedException {
        if (!settings.selects(row)) {
            return;
        }
        var table = new StringJoiner("\n")
                .add("%s: %d writers, from a cold start.%n".formatted(row, MANY_WRITERS))
                .add("| Commits so far | Per second | p99 ms | Slowest ms | CPU µs each |")
                .add("|--:|--:|--:|--:|--:|");
        try (var server = OurServer.start(stores.copyOfOurs(), settings)) {
            HttpWriter writer = HttpWriter.of(server);
            for (int stretch = 0; stretch < STRETCHES; stretch++) {
                Wrk.Run run = writer.run(MANY_WRITERS, keyed, length.dividedBy(STRETCHES));
                table.add("| %,d | %,.0f | %.1f | %.0f | %.1f |"
                        .formatted(
                                writer.acknowledged(),
                                run.sample().perSecond(),
                                run.sample().p99Micros() / 1e3,
                                run.slowestMicros() / 1e3,
                                run.sample().cpuMicros()));
            }
            writer.checkCount();
        }
        scoreboard.note(table.toString());
    }
}
