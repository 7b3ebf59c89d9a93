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
        name = "analytics",
        description = {
            "Scans, grouping, top-k and 3-hop counts, embedded, on 100,000 nodes and 1M edges. Fetches Kuzu.",
            "Rows are named like 'scan edge numbers' and 'top 10 by degree'."
        })
public final class Analytics implements Callable<Integer> {
    private static final Target EACH = new Target(1, Also.NOTHING);
    private static final double GEOMETRIC_MEAN = 2;
    private static final int RANDOM_ANSWERS_COMPARED = 10;

    @Mixin
    private final Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        var graph = LinkGraph.atScale(settings.scale());
        var stores = new Stores(graph);
        List<Analysis> rows = Stream.of(Analysis.values())
                .filter(row -> settings.selects(row.label()))
                .toList();
        if (!rows.isEmpty()) {
            compare(graph, stores, rows);
        }
        return 0;
    }

    private void compare(LinkGraph graph, Stores stores, List<Analysis> rows) throws IOException, InterruptedException {
        var scoreboard = new Scoreboard(settings);
        try (var ours = EmbeddedReader.ours(stores.ours(), settings);
                var kuzu = EmbeddedReader.start("kuzu", stores.kuzu().reader())) {
            String threads = kuzu.awaitReply();
            Answers.requireSame(rows, graph.samplePages(RANDOM_ANSWERS_COMPARED), ours, "Kuzu", kuzu);
            for (Analysis row : rows) {
                scoreboard.compare(row.label(), ours.contender(row, graph), "Kuzu", kuzu.contender(row, graph), EACH);
            }
            scoreboard.print();
            scoreboard.printGeometricMean(GEOMETRIC_MEAN);
            System.out.printf("One query at a time: ours on one thread, Kuzu's on its default of %s.%n", threads);
        }
    }
}
