package omnigraph.bench.writes;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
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
    private static final String UPDATE_ROW = "larger update ", INSERT_ROW = "larger insert ";
    private static final List<Integer> WRITERS = List.of(1, MANY_WRITERS);

    void run(Duration sustained) throws IOException, InterruptedException {
        onALargerGraph();
        withoutAPause("sustained plain", false, sustained);
        withoutAPause("sustained keyed", true, sustained);
    }

    private void onALargerGraph() throws IOException, InterruptedException {
        if (WRITERS.stream()
                .flatMap(writers -> Stream.of(UPDATE_ROW + writers, INSERT_ROW + writers))
                .noneMatch(settings::selects)) {
            return;
        }
        var larger = new Stores(LinkGraph.atScale(LARGER * settings.scale()));
        try (var largeServer = OurServer.start(larger.copyOfOurs(), settings);
                var smallServer = OurServer.start(stores.copyOfOurs(), settings)) {
            // Updates come first, since they leave the graphs at their sizes.
            for (int writers : WRITERS) {
                compare(
                        UPDATE_ROW + writers,
                        updates(largeServer, larger, writers),
                        updates(smallServer, stores, writers));
            }
            HttpWriter large = HttpWriter.of(largeServer), small = HttpWriter.of(smallServer);
            for (int writers : WRITERS) {
                compare(INSERT_ROW + writers, large.contender(writers, false), small.contender(writers, false));
            }
        }
    }

    private void compare(String row, Contender large, Contender small) throws IOException, InterruptedException {
        scoreboard.compare(row, large, "a tenth of the graph", small, Target.NONE);
    }

    private static Contender updates(OurServer server, Stores of, int writers)
            throws IOException, InterruptedException {
        JsonRoute mutate = JsonRoute.of(server, "mutate");
        // Pages come up again, and an update must commit even then.
        for (int time = 0; time < 2; time++) {
            mutate.post(retitle(LinkGraph.slug(0))).requiredAt("/commit/graph_commit_id");
        }
        return mutate.wrk(
                writers,
                "random-key.lua",
                retitle(LinkGraph.SLUG_PATTERN),
                Integer.toString(of.graph().pages()));
    }

    private static String retitle(String slug) {
        return JsonRoute.json(
                Map.of("query", SteadyWriter.RETITLE, "params", Map.of("slug", slug, "title", "Retitled")));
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
