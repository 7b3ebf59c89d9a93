package omnigraph.bench.overload;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToDoubleFunction;
import omnigraph.admission.Limit;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Settings;
import omnigraph.bench.Wrk;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Stores;
import omnigraph.bench.reads.Work;
import omnigraph.bench.writes.NewPage;

/**
 * One actor floods a lane with ten times its places, never heeding {@code Retry-After}, while another makes one request
 * at a time. The server has half of the cores and the clients the rest, so that no client's own work counts as its wait.
 */
record FloodRows(Stores stores, Settings settings) {
    private static final double TARGET = 3;
    private static final int EXCESS = 10;
    private static final String HEAP = "-Xmx1g";
    private static final int LARGE_BODY_BYTES = 1_000_000;
    private static final String QUIET = "quiet", QUIET_TOKEN = UUID.randomUUID().toString();
    private static final Duration WARM_UP = Duration.ofSeconds(20);

    /** For the flood to connect, and at its end to outlast the quiet actor. */
    private static final Duration MARGIN = Duration.ofSeconds(1);

    private static final String HEAVY_READ = """
            query sites($slug: String) { match { $p: Page  $p.slug != $slug }
            return { $p.language, count($p) as pages, avg($p.score) as score } }""";

    private enum Kind {
        POINT_READS,
        HEAVY_READS,
        WRITES,
        LARGE_BODIES
    }

    /** {@code places} is 0 for the default limits, under which nothing may be refused. */
    private record Row(String name, Kind flood, Limit lane, int places, int connections, List<Kind> quiet) {
        Row(String name, Kind flood, Limit lane, int places, Kind... quiet) {
            this(name, flood, lane, places, EXCESS * places, List.of(quiet));
        }
    }

    private record Round(Wrk.Run idle, Wrk.Run quiet, Wrk.Run flood, Wrk.Run probes, long mebibytes) {}

    private static final List<Row> ROWS = List.of(
            new Row("point reads", Kind.POINT_READS, Limit.INGRESS_INFLIGHT_MAX, 512, Kind.POINT_READS),
            new Row("heavy reads", Kind.HEAVY_READS, Limit.READ_INFLIGHT_MAX, 64, Kind.POINT_READS, Kind.HEAVY_READS),
            new Row("writes", Kind.WRITES, Limit.WRITE_INFLIGHT_MAX, 256, Kind.POINT_READS, Kind.WRITES),
            new Row("large bodies", Kind.LARGE_BODIES, Limit.INGRESS_INFLIGHT_MAX, 32, Kind.POINT_READS),
            new Row("connections", Kind.POINT_READS, Limit.INGRESS_INFLIGHT_MAX, 0, 10_000, List.of(Kind.POINT_READS)));

    /** The lines of a Markdown table. */
    List<String> measure() throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>(List.of(
                "",
                "| Flood | Connections | Served / refused a second | Quiet work | p50 ms, flooded / idle"
                        + " | p99 ms, flooded / idle | Ratio | Slowest probe, ms | MiB | |",
                "|---|--:|--:|---|--:|--:|--:|--:|--:|---|"));
        int heading = lines.size();
        for (Row row : ROWS) {
            if (settings.selects("flood of " + row.name)) {
                try (OurServer server = start(row)) {
                    round(server, row, row.quiet.getLast(), Comparators.min(settings.longestWarmUp(), WARM_UP));
                    for (Kind quiet : row.quiet) {
                        lines.add(line(row, quiet, rounds(server, row, quiet)));
                    }
                }
            }
        }
        return lines.size() > heading ? lines : List.of();
    }

    private OurServer start(Row row) throws IOException, InterruptedException {
        Path folder = row.flood == Kind.WRITES ? stores.copyOfOurs() : stores.ours();
        return OurServer.start(folder, settings, OurServer.policyFor("default", QUIET), serve -> {
            serve.command().addAll(0, onCores(true));
            Map<String, String> environment = serve.environment();
            environment.put("OMNIGRAPH_SERVER_BEARER_TOKENS_JSON", JsonRoute.json(Map.of(QUIET, QUIET_TOKEN)));
            environment.merge("OMNIGRAPH_JAVA_OPTS", HEAP, (given, heap) -> heap + " " + given);
            if (row.places > 0) {
                environment.put(row.lane.variable(), Integer.toString(row.places));
            }
        });
    }

    private List<Round> rounds(OurServer server, Row row, Kind quiet) throws IOException, InterruptedException {
        List<Round> rounds = new ArrayList<>();
        while (rounds.size() < settings.rounds()) {
            rounds.add(round(server, row, quiet, settings.measurement()));
        }
        return rounds;
    }

    private Round round(OurServer server, Row row, Kind quietWork, Duration length)
            throws IOException, InterruptedException {
        List<String> cores = onCores(false);
        List<String> behindOthers = new ArrayList<>(cores);
        behindOthers.addAll(List.of("chrt", "--idle", "0"));
        var probe = new Wrk(server.process(), server.graph().resolve("/readyz"), 1, Map.of(), "whole.lua", List.of());

        Wrk.Run quiet, flood, probes;
        long mebibytes;
        Wrk flooding =
                work(server, row.flood, server.authorization(), row.connections).then("refusals.lua");
        try (var running = flooding.start(length.plus(MARGIN.multipliedBy(2)), behindOthers)) {
            Thread.sleep(MARGIN.multipliedBy(3).dividedBy(2));
            try (var probing = probe.then("pauses.lua").start(length, cores)) {
                quiet = quietly(server, quietWork, length);
                probes = probing.finish().requireServed();
            }
            mebibytes = server.process().mebibytes("RssAnon");
            flood = running.finish();
        }
        if (row.places == 0) {
            flood.requireServed();
        }
        // Refusals that were held back are still to go out.
        Thread.sleep(MARGIN);
        server.process().settle();
        Wrk.Run idle = quietly(server, quietWork, settings.measurement());
        System.err.printf(
                "%s, %s: p99 %.3f ms, idle %.3f ms%n",
                row.name,
                words(quietWork),
                quiet.sample().p99Micros() / 1e3,
                idle.sample().p99Micros() / 1e3);
        return new Round(idle, quiet, flood, probes, mebibytes);
    }

    private Wrk.Run quietly(OurServer server, Kind kind, Duration length) throws IOException {
        Wrk quiet = work(server, kind, "Bearer " + QUIET_TOKEN, 1).then("pauses.lua");
        try (var running = quiet.start(length, onCores(false))) {
            Wrk.Run run = running.finish().requireServed();
            if (run.answered() == 0) {
                throw new IllegalStateException("the quiet actor had no answer in " + length);
            }
            return run;
        }
    }

    private Wrk work(OurServer server, Kind kind, String authorization, int connections) {
        JsonRoute route = JsonRoute.of(server, kind == Kind.WRITES ? "mutate" : "query")
                .withHeader("Authorization", authorization);
        String pages = Integer.toString(stores.graph().pages());
        return switch (kind) {
            case POINT_READS ->
                route.wrk(connections, "random-key.lua", body(Work.POINT.gq(), LinkGraph.SLUG_PATTERN), pages);
            case HEAVY_READS ->
                route.wrk(connections, "random-key.lua", body(HEAVY_READ, LinkGraph.SLUG_PATTERN), pages);
            case WRITES -> route.wrk(connections, "new-key.lua", body(NewPage.GQ, "#".repeat(16)), NewPage.slug());
            case LARGE_BODIES ->
                route.wrk(
                        connections, "large-body.lua", body(Work.POINT.gq(), LinkGraph.slug(0)), "" + LARGE_BODY_BYTES);
        };
    }

    private static String body(String query, String slug) {
        return JsonRoute.json(Map.of("query", query, "params", Map.of("slug", slug)));
    }

    private static List<String> onCores(boolean ofServer) {
        int cores = Runtime.getRuntime().availableProcessors();
        return List.of("taskset", "--cpu-list", ofServer ? "0-" + (cores / 2 - 1) : cores / 2 + "-" + (cores - 1));
    }

    private static String words(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String line(Row row, Kind quiet, List<Round> rounds) {
        ToDoubleFunction<Round> refusedPart = round -> (double) round.flood.refused() / round.flood.answered();
        ToDoubleFunction<Round> rate = round -> round.flood.sample().perSecond();
        double flooded = Sample.median(rounds, round -> round.quiet.sample().p99Micros());
        double idle = Sample.median(rounds, round -> round.idle.sample().p99Micros());
        return "| %s | %,d | %,.0f / %,.0f | %s | %.2f / %.2f | %.2f / %.2f | %.1fx | %.0f | %d | %s |"
                .formatted(
                        row.name,
                        row.connections,
                        Sample.median(
                                rounds, round -> rate.applyAsDouble(round) * (1 - refusedPart.applyAsDouble(round))),
                        Sample.median(rounds, round -> rate.applyAsDouble(round) * refusedPart.applyAsDouble(round)),
                        words(quiet),
                        Sample.median(rounds, round -> round.quiet.medianMicros()) / 1e3,
                        Sample.median(rounds, round -> round.idle.medianMicros()) / 1e3,
                        flooded / 1e3,
                        idle / 1e3,
                        flooded / idle,
                        rounds.stream()
                                        .mapToDouble(round -> round.probes.slowestMicros())
                                        .max()
                                        .orElseThrow()
                                / 1e3,
                        rounds.stream().mapToLong(Round::mebibytes).max().orElseThrow(),
                        flooded <= TARGET * idle ? "met" : "missed");
    }
}
