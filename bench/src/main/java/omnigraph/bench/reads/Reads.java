package omnigraph.bench.reads;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reads",
        description = {
            "Point, 1-hop and 2-hop reads over HTTP, on 100,000 nodes and 1M edges. Needs wrk; fetches Neo4j.",
            "Rows are named like 'http 1-hop 64', 'bare point 1000', 'mcp point 64' and 'metrics point 64'."
        })
public final class Reads implements Callable<Integer> {
    private static final Target OVER_HTTP = new Target(5, Also.LOWER_P99);
    private static final List<Integer> CONNECTIONS = List.of(64, 1000);
    private static final int BURN_IN_CONNECTIONS = 1;

    @Option(names = "--burn-in", paramLabel = "<seconds>", description = "Light load that Neo4j gets before any row.")
    private int burnInSeconds = 180;

    @Mixin
    private final Settings settings = new Settings();

    private final Scoreboard scoreboard = new Scoreboard(settings);

    private record Row(String name, Work work, int clients) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        var graph = LinkGraph.atScale(settings.scale());
        List<Row> http = rows("http %s %d", Work.values());
        List<Row> bare = rows("bare %s %d", Work.POINT);
        List<Row> mcp = rows("mcp %s %d", Work.POINT);
        if (!http.isEmpty() || !bare.isEmpty() || !mcp.isEmpty()) {
            try (var server = OurServer.start(new Stores(graph).ours(), settings)) {
                overHttp(graph, http, HttpReader.of(server));
                besideBare(graph, bare, HttpReader.of(server));
                throughMcp(graph, mcp, HttpReader.of(server));
            }
        }
        monitored(graph, "metrics", "--metrics-bind=127.0.0.1:0");
        monitored(graph, "access log", "--access-log");
        scoreboard.print();
        return 0;
    }

    private List<Row> rows(String name, Work... works) {
        var rows = new ArrayList<Row>();
        for (int count : CONNECTIONS) {
            for (Work work : works) {
                rows.add(new Row(name.formatted(work.label(), count), work, count));
            }
        }
        return rows.stream().filter(row -> settings.selects(row.name())).toList();
    }

    private void overHttp(LinkGraph graph, List<Row> rows, HttpReader ours) throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        try (var server = new Stores(graph).neo4j().startServer()) {
            Answers.requireSame(
                    List.of(Work.values()),
                    graph.samplePages(Work.RANDOM_ANSWERS_COMPARED),
                    ours,
                    "Neo4j",
                    HttpReader.of(server));
            // Under a full load its many threads starve the JIT compiler, and its rate is flat long before it is warm.
            List<Contender> lightly = Stream.of(Work.values())
                    .<Contender>map(work -> HttpReader.of(server).contender(work, graph.pages(), BURN_IN_CONNECTIONS))
                    .toList();
            scoreboard.burnIn("Neo4j", lightly, Duration.ofSeconds(burnInSeconds));
            compare(graph, rows, ours, "Neo4j", HttpReader.of(server), OVER_HTTP);
        }
    }

    private void besideBare(LinkGraph graph, List<Row> rows, HttpReader ours) throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        HttpReader bare = BareVertx.answeringAs(ours);
        try (var _ = bare.route().server()) {
            compare(graph, rows, ours, BareVertx.NAME, bare, BareVertx.TARGET);
        }
    }

    /** What an option costs a point read. */
    private void monitored(LinkGraph graph, String name, String option) throws IOException, InterruptedException {
        String row = "%s %s %d".formatted(name, Work.POINT.label(), CONNECTIONS.getFirst());
        if (settings.selects(row)) {
            var stores = new Stores(graph);
            try (var with = OurServer.start(stores.copyOfOurs(), settings, option);
                    var without = OurServer.start(stores.ours(), settings)) {
                compare(
                        graph,
                        List.of(new Row(row, Work.POINT, CONNECTIONS.getFirst())),
                        HttpReader.of(with),
                        "ours without it",
                        HttpReader.of(without),
                        Target.NONE);
            }
        }
    }

    private void throughMcp(LinkGraph graph, List<Row> rows, HttpReader plain)
            throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        HttpReader mcp = McpReader.beside(plain);
        // A refusal is a 200 too, so the load generator would not notice one.
        Answers.requireSame(List.of(Work.POINT), graph.samplePages(Work.RANDOM_ANSWERS_COMPARED), mcp, "/query", plain);
        compare(graph, rows, mcp, "/query", plain, Target.NONE);
    }

    private void compare(
            LinkGraph graph, List<Row> rows, HttpReader ours, String peerName, HttpReader peer, Target target)
            throws IOException, InterruptedException {
        for (Row row : rows) {
            scoreboard.compare(
                    row.name(),
                    ours.contender(row.work(), graph.pages(), row.clients()),
                    peerName,
                    peer.contender(row.work(), graph.pages(), row.clients()),
                    target);
        }
    }
}
