package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import omnigraph.bench.Child;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import omnigraph.bench.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reads",
        description = {
            "Point, 1-hop and 2-hop reads of 100,000 nodes and 1M edges. Needs wrk; fetches Neo4j.",
            "Rows are named like 'http 1-hop 64', 'bare point 1000' and 'embedded 2-hop'."
        })
public final class Reads implements Callable<Integer> {
    private static final Target OVER_HTTP = new Target(5, Also.LOWER_P99);
    private static final Target BESIDE_BARE = new Target(0.5, Also.NOTHING);
    private static final Target EMBEDDED = new Target(2, Also.NOTHING);
    private static final List<Integer> CONNECTIONS = List.of(64, 1000);
    private static final int RANDOM_ANSWERS_COMPARED = 100;

    @Mixin
    private final Settings settings = new Settings();

    private final Scoreboard scoreboard = new Scoreboard(settings);

    private record Row(String name, Work work, int clients) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        var graph = LinkGraph.atScale(settings.scale());
        List<Row> http = rows("http %s %d", CONNECTIONS, Work.values());
        List<Row> bare = rows("bare %s %d", CONNECTIONS, Work.POINT);
        List<Row> embedded = rows("embedded %s", List.of(1), Work.values());
        if (!http.isEmpty() || !bare.isEmpty()) {
            try (var server = OurServer.start(ourFolder(graph), settings)) {
                overHttp(graph, http, HttpReader.of(server));
                besideBare(graph, bare, HttpReader.of(server));
            }
        }
        embedded(graph, embedded);
        scoreboard.print();
        return 0;
    }

    private List<Row> rows(String name, List<Integer> clients, Work... works) {
        var rows = new ArrayList<Row>();
        for (int count : clients) {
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
        try (var server = neo4j(graph).startServer()) {
            requireSameAnswers(graph, ours, HttpReader.of(server));
            compare(graph, rows, ours, "Neo4j", HttpReader.of(server), OVER_HTTP);
        }
    }

    private void besideBare(LinkGraph graph, List<Row> rows, HttpReader ours) throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        int port = Workspace.freePort();
        String reply = ours.reply(Work.POINT, LinkGraph.slug(0));
        var command = Child.java("", BareVertx.class, Integer.toString(port), reply);
        try (var server = Child.listening("bare-vertx", command, port)) {
            compare(graph, rows, ours, "bare Vert.x", ours.at(server, port), BESIDE_BARE);
        }
    }

    private void embedded(LinkGraph graph, List<Row> rows) throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        String store = OurServer.store(ourFolder(graph)).toString();
        var ourCommand = Child.java(settings.recordingOptions("embedded"), OurEmbedded.class, store);
        var theirCommand = neo4j(graph).program("Embedded.java");
        try (var ours = new EmbeddedReader(Child.conversing("omnigraph-embedded", ourCommand));
                var theirs = new EmbeddedReader(Child.conversing("neo4j-embedded", theirCommand))) {
            requireSameAnswers(graph, ours, theirs);
            compare(graph, rows, ours, "Neo4j", theirs, EMBEDDED);
        }
    }

    private void compare(LinkGraph graph, List<Row> rows, Reader ours, String peerName, Reader peer, Target target)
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

    private static void requireSameAnswers(LinkGraph graph, Reader ours, Reader neo4j)
            throws IOException, InterruptedException {
        int values = 0;
        for (String slug : graph.sampleSlugs(RANDOM_ANSWERS_COMPARED)) {
            for (Work work : Work.values()) {
                List<String> our = ours.answer(work, slug).stream().sorted().toList();
                List<String> their = neo4j.answer(work, slug).stream().sorted().toList();
                if (!our.equals(their)) {
                    throw new IllegalStateException(
                            "%s of %s: we answer %s, Neo4j %s".formatted(work.label(), slug, our, their));
                }
                values += our.size();
            }
        }
        System.err.printf("the answers agree on %,d values%n", values);
    }

    private static Path data(LinkGraph graph) throws IOException, InterruptedException {
        return Workspace.cached("links-" + graph.pages(), graph::write);
    }

    private static Path ourFolder(LinkGraph graph) throws IOException, InterruptedException {
        return Workspace.cached("links-" + graph.pages() + "-omnigraph", folder -> {
            OurServer.init(folder, LinkGraph.SCHEMA);
            OurServer.load(folder, data(graph).resolve(LinkGraph.JSONL));
        });
    }

    private static Neo4j neo4j(LinkGraph graph) throws IOException, InterruptedException {
        return new Neo4j(Workspace.cached("links-" + graph.pages() + "-neo4j", home -> {
            var neo4j = new Neo4j(home);
            neo4j.importCsv(
                    data(graph).resolve(LinkGraph.PAGES_CSV), data(graph).resolve(LinkGraph.LINKS_CSV));
            Child.run("neo4j-index", neo4j.program("Embedded.java"));
        }));
    }
}
