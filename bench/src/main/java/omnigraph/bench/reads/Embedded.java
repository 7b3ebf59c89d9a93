package omnigraph.bench.reads;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "embedded",
        description = {
            "Point, 1-hop and 2-hop reads, embedded, on 100,000 nodes and 1M edges. Fetches Neo4j.",
            "Rows are named 'point', '1-hop' and '2-hop'."
        })
public final class Embedded implements Callable<Integer> {
    private static final Target TARGET = new Target(2, Also.NOTHING);

    @Mixin
    private final Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        var graph = LinkGraph.atScale(settings.scale());
        var stores = new Stores(graph);
        var scoreboard = new Scoreboard(settings);
        List<Work> rows = Stream.of(Work.values())
                .filter(row -> settings.selects(row.label()))
                .toList();
        try (var ours = EmbeddedReader.ours(stores.ours(), settings);
                var neo4j = EmbeddedReader.start("neo4j", stores.neo4j().program("Embedded.java"))) {
            Answers.requireSame(rows, graph.samplePages(Work.RANDOM_ANSWERS_COMPARED), ours, "Neo4j", neo4j);
            for (Work row : rows) {
                scoreboard.compare(
                        row.label(), ours.contender(row, graph), "Neo4j", neo4j.contender(row, graph), TARGET);
            }
        }
        scoreboard.print();
        return 0;
    }
}
