package omnigraph.bench.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.writes.SteadyWriter;
import omnigraph.graph.write.WriteOptions;

/** The text rows for one size of data. */
final class Bm25Rows {
    private static final Target TARGET = new Target(2, Target.Also.NOTHING);
    private static final Target BESIDE_WRITER = new Target(0.8, Target.Also.NOTHING);
    private static final List<Filter> FILTERS =
            List.of(Filter.ALL, Filter.HALF, Filter.TENTH, Filter.HUNDREDTH, Filter.THOUSANDTH);
    private static final int QUERIES = 2000;
    private static final int CHECKED_QUERIES = 40;
    private static final int CONNECTIONS = 16;
    /** Enough to hold every row that ties with the tenth. */
    private static final int ROWS_WITH_TIES = 2000;

    private final Passages data;
    private final Settings settings;
    private final Scoreboard scoreboard;
    private final List<String> queries;
    private final StringJoiner agreements = new StringJoiner("; ");

    Bm25Rows(Passages data, Settings settings, Scoreboard scoreboard) {
        this.data = data;
        this.settings = settings;
        this.scoreboard = scoreboard;
        this.queries = data.queries(QUERIES, false);
    }

    void measure() throws IOException, InterruptedException {
        Stream<String> labels = Stream.concat(
                Stream.of("common", "threads", "http", "writer", "build"),
                FILTERS.stream().map(filter -> filter.label));
        if (labels.noneMatch(label -> settings.selects(row(label)))) {
            return;
        }
        List<String> size = List.of(Integer.toString(data.documents()));
        Path ourFolder = Built.once(data.name(), OurText.class, size);
        Path lanceFolder = Built.once(data.name() + "-lance", LanceText.class, size);
        try (var lance = new LanceText(LanceTable.open(lanceFolder));
                OurText ours = OurText.open(ourFolder)) {
            String firstSearch =
                    FirstSearch.describe(() -> ours.search(OurText.query(Filter.ALL, Truth.TOP), queries.getFirst()));
            for (Filter filter : FILTERS) {
                compare(filter.label, 1, filter, queries, ours, lance);
            }
            compare("common", 1, Filter.ALL, data.queries(QUERIES, true), ours, lance);
            compare("threads", cores(), Filter.ALL, queries, ours, lance);
            if (settings.selects(row("http")) || settings.selects(row("writer"))) {
                overHttp(ourFolder, ours, lance);
            }
            scoreboard.note(
                    "%,d texts. Our load: %s. Our index: %s. %s Lance's index: %s. Share of Lance's rows that are in our top 10 or tie with its last: %s."
                            .formatted(
                                    data.documents(),
                                    Built.recorded(ourFolder, "load"),
                                    Built.recorded(ourFolder, "index"),
                                    firstSearch,
                                    Built.recorded(lanceFolder, "index"),
                                    agreements));
        }
    }

    private void compare(String label, int threads, Filter filter, List<String> words, OurText ours, LanceText lance)
            throws IOException, InterruptedException {
        if (settings.selects(row(label))) {
            agreements.add("%s %.3f".formatted(label, agreement(filter, words, ours, lance)));
            String query = OurText.query(filter, Truth.TOP);
            scoreboard.compare(
                    row(label),
                    new SearchLoop(threads, QUERIES, number -> ours.search(query, words.get(number))),
                    "Lance",
                    new SearchLoop(threads, QUERIES, number -> lance.search(words.get(number), filter)),
                    TARGET);
        }
    }

    /** Lance has no server, so it stays embedded. The writer gets a branch, which leaves the data of later runs alone. */
    private void overHttp(Path folder, OurText ours, LanceText lance) throws IOException, InterruptedException {
        String branch = "writer-" + System.currentTimeMillis();
        var _ = ours.graph().branches().create(WriteOptions.DEFAULT, branch).await();
        try (var server = OurServer.start(folder, settings)) {
            Contender alone = searches(server, folder, "main");
            var embedded = new SearchLoop(cores(), QUERIES, number -> lance.search(queries.get(number), Filter.ALL));
            scoreboard.compare(row("http"), alone, "Lance, embedded", embedded, Target.NONE);
            var beside = new SteadyWriter(
                    JsonRoute.of(server, "mutate"), _ -> rewrite(branch), searches(server, folder, branch));
            scoreboard.compare(row("writer"), beside, "no writer", alone, BESIDE_WRITER);
        }
    }

    private Contender searches(OurServer server, Path folder, String branch) throws IOException {
        String query = OurText.query(Filter.ALL, Truth.TOP);
        Path bodies = Files.write(
                folder.resolve(branch + ".jsonl"),
                queries.stream()
                        .map(words ->
                                JsonRoute.json(Map.of("query", query, "branch", branch, "params", Map.of("q", words))))
                        .toList());
        return JsonRoute.of(server, "query").wrk(CONNECTIONS, "random-line.lua", bodies.toString());
    }

    /** Half replace a document, and half add one. */
    private Map<String, Object> rewrite(String branch) {
        int number = ThreadLocalRandom.current().nextInt(2 * data.documents());
        return Map.of(
                "query",
                OurText.REWRITE,
                "branch",
                branch,
                "params",
                Map.of("key", "d" + number, "text", data.passage(-number).text()));
    }

    private static double agreement(Filter filter, List<String> words, OurText ours, LanceText lance) {
        long agreed = 0;
        long all = 0;
        for (String query : words.subList(0, CHECKED_QUERIES)) {
            // Lance counts a repeated word twice.
            String distinct = String.join(" ", new HashSet<>(List.of(query.split(" "))));
            Set<Integer> best = withTies(ours.search(OurText.query(filter, ROWS_WITH_TIES), distinct));
            agreed += IntStream.of(lance.search(distinct, filter))
                    .filter(best::contains)
                    .count();
            all += Math.min(Truth.TOP, best.size());
        }
        return (double) agreed / all;
    }

    private static Set<Integer> withTies(List<Object> values) {
        Set<Integer> numbers = new HashSet<>();
        for (int i = 0;
                i < values.size() && (i < 2 * Truth.TOP || values.get(i + 1).equals(values.get(i - 1)));
                i += 2) {
            numbers.add(((Long) values.get(i)).intValue());
        }
        return numbers;
    }

    private static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    private static String row(String label) {
        return "bm25 " + label;
    }
}
