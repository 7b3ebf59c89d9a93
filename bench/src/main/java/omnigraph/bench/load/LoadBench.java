package omnigraph.bench.load;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Settings;
import omnigraph.bench.Workspace;
import omnigraph.bench.reads.Answers;
import omnigraph.bench.reads.Kuzu;
import omnigraph.bench.reads.OurEmbedded;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = {
            "Bulk loads of 100,000 nodes and 1M edges ('links'), and of wide rows with long keys ('wide'). Fetches Kuzu.",
            "Rows are named like 'links csv embedded', 'links jsonl command' and 'wide merge embedded'."
        })
public final class LoadBench implements Callable<Integer> {
    private static final String KUZU_FOLDER = "load-kuzu";
    private static final double WARM_UP_SCALE = 0.5;
    private static final int WARM_UP_LOADS = 2;

    @Mixin
    private final Settings settings = new Settings();

    @Option(names = "--heap", paramLabel = "<size>", description = "The heap of our embedded side, as for -Xmx.")
    private String heap = "4g";

    private final List<String> lines = new ArrayList<>();

    private interface Shape {
        Dataset atScale(double scale) throws IOException, InterruptedException;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        compare("links", Dataset::links);
        compare("wide", Archive::atScale);
        System.out.printf(
                "%nScale %s; medians of %d rounds; %d cores; Java %s. The target for 'links csv' is 1x.%n%n",
                settings.scale(), settings.rounds(), Runtime.getRuntime().availableProcessors(), Runtime.version());
        System.out.println("| Work | Seconds, ours / Kuzu's COPY of the CSV | Ratio |");
        System.out.println("|---|--:|--:|");
        lines.forEach(System.out::println);
        return 0;
    }

    private void compare(String name, Shape shape) throws IOException, InterruptedException {
        List<Way> selected = Stream.of(Way.values())
                .filter(way -> settings.selects(name + " " + way.label()))
                .toList();
        if (selected.isEmpty()) {
            return;
        }
        Dataset data = shape.atScale(settings.scale());
        List<Way> ways = selected.stream().filter(way -> way.suits(data)).toList();
        List<Duration> kuzu = new ArrayList<>();
        Map<Way, List<Duration>> ours = new EnumMap<>(Way.class);
        String options = "-Xmx" + heap + " " + settings.recordingOptions("load-" + name);
        try (Child embedded = Child.conversing("omnigraph-loader", Child.java(options, OurLoader.class))) {
            warm(embedded, shape.atScale(Math.min(WARM_UP_SCALE, settings.scale())), ways);
            for (int round = 0; round < settings.rounds(); round++) {
                kuzu.add(report(name + ": Kuzu", copy(data)));
                for (Way way : ways) {
                    ours.computeIfAbsent(way, _ -> new ArrayList<>())
                            .add(report(name + " " + way.label(), way.time(data, embedded)));
                    embedded.settle();
                }
            }
            embedded.finish();
        }
        requireSameAnswers(data, ways);
        ours.forEach((way, times) -> lines.add(line(name, way, median(times), median(kuzu))));
    }

    private static void warm(Child embedded, Dataset small, List<Way> ways) throws IOException, InterruptedException {
        for (Way way : ways) {
            for (int load = 0; load < WARM_UP_LOADS && way.label().endsWith("embedded"); load++) {
                way.time(small, embedded);
            }
        }
        embedded.settle();
    }

    private static Duration copy(Dataset data) throws IOException, InterruptedException {
        List<String> statements = new ArrayList<>(data.kuzuTables());
        data.files().forEach(file -> statements.add(Kuzu.copy(file.type(), file.path())));
        return new Kuzu(Workspace.fresh(KUZU_FOLDER)).run(statements).time();
    }

    private static void requireSameAnswers(Dataset data, List<Way> ways) throws IOException, InterruptedException {
        List<String> theirs = new Kuzu(Workspace.WORK.resolve(KUZU_FOLDER))
                .run(data.checks().stream().map(Dataset.Check::cypher).toList())
                .values();
        for (Way way : ways) {
            List<String> ours = answers(data, OurServer.store(way.folder()));
            if (!Answers.agree(ours, theirs)) {
                throw new IllegalStateException("after %s we answer %s, Kuzu %s".formatted(way.label(), ours, theirs));
            }
        }
        System.err.printf("the answers agree on %,d values%n", theirs.size());
    }

    private static List<String> answers(Dataset data, Path store) {
        List<String> values = new ArrayList<>();
        try (Graph graph = Graph.open(store, GraphOptions.defaults())) {
            for (Dataset.Check check : data.checks()) {
                String query = "query check() { " + check.gq() + " }";
                OurEmbedded.read(graph, query, Map.of(), value -> values.add(String.valueOf(value)));
            }
        }
        return values;
    }

    private static Duration report(String label, Duration time) {
        System.err.printf("%s: %.2f s%n", label, time.toMillis() / 1e3);
        return time;
    }

    /** Kuzu's COPY cannot replace rows, so a merge stands alone. */
    private static String line(String name, Way way, double ours, double kuzu) {
        return way == Way.MERGE_EMBEDDED
                ? "| %s %s | %.2f | |".formatted(name, way.label(), ours)
                : "| %s %s | %.2f / %.2f | %.2fx |".formatted(name, way.label(), ours, kuzu, kuzu / ours);
    }

    private static double median(List<Duration> times) {
        return Sample.median(times, time -> time.toMillis() / 1e3);
    }
}
