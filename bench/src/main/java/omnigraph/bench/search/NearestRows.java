package omnigraph.bench.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Workspace;

/** The vector rows for one size of data. In each, Lance gets its quickest index and setting that reach the recall. */
final class NearestRows {
    private static final Target TARGET = new Target(2, Target.Also.NOTHING);
    private static final double RECALL = 0.95;
    private static final int QUERIES = 2000;
    private static final int CONNECTIONS = 16;
    private static final int MOST_EFFORT = 1000;
    private static final Duration TRIAL = Duration.ofMillis(400);

    private final Embeddings data;
    private final Settings settings;
    private final Scoreboard scoreboard;
    private final float[][] queries;
    private final List<LanceVectors> peers = new ArrayList<>();
    private final StringJoiner recalls = new StringJoiner("; ");

    private record Tuned(int effort, double recall) {}

    private record Peer(String name, IntFunction<int[]> search, double recall, double perSecond) {}

    NearestRows(Embeddings data, Settings settings, Scoreboard scoreboard) {
        this.data = data;
        this.settings = settings;
        this.scoreboard = scoreboard;
        this.queries = data.queries(QUERIES);
    }

    void measure() throws IOException, InterruptedException {
        Stream<String> labels = Stream.concat(
                Stream.of("exact", "threads", "http", "build"),
                Stream.of(Filter.values()).map(filter -> filter.label));
        if (labels.noneMatch(label -> settings.selects(row(label)))) {
            return;
        }
        Path folder = Built.once(data.name(), OurVectors.class, data.arguments());
        var costs = new StringJoiner(" ");
        costs.add("%,d x %d. Our load: %s. Our index: %s."
                .formatted(
                        data.documents,
                        data.dimension,
                        Built.recorded(folder, "load"),
                        Built.recorded(folder, "index")));
        try {
            for (LanceVectors.Kind kind : LanceVectors.Kind.values()) {
                costs.add(openPeer(kind));
            }

            try (OurVectors ours = OurVectors.open(folder)) {
                costs.add(FirstSearch.describe(() -> {
                    var _ = search(ours, Filter.ALL, false).apply(0);
                }));
                compare(ours, folder);
            }
        } finally {
            peers.forEach(LanceVectors::close);
        }
        scoreboard.note(costs + " Recall, ours / Lance's: " + recalls + ".");
    }

    private String openPeer(LanceVectors.Kind kind) throws IOException, InterruptedException {
        Path folder = Built.once(folderName(kind), LanceVectors.class, data.arguments(), kind.name());
        var peer = new LanceVectors(LanceTable.open(folder), kind);
        peers.add(peer);
        long before = residentBytes();
        var _ = peer.search(queries[0], Filter.ALL, MOST_EFFORT);
        return "%s: %s, and %,d MB of memory."
                .formatted(kind, Built.recorded(folder, "index"), (residentBytes() - before) / 1_000_000);
    }

    private void compare(OurVectors ours, Path folder) throws IOException, InterruptedException {
        Truth truth = new Truth(data, queries);
        for (Filter filter : Filter.values()) {
            if (settings.selects(row(filter.label))) {
                compare(filter.label, 1, search(ours, filter, false), tuned(filter, truth), filter, truth);
            }
        }
        int cores = Runtime.getRuntime().availableProcessors();
        if (settings.selects(row("threads"))) {
            compare("threads", cores, search(ours, Filter.ALL, false), tuned(Filter.ALL, truth), Filter.ALL, truth);
        }
        if (settings.selects(row("http"))) {
            overHttp(folder, tuned(Filter.ALL, truth), cores);
        }
        IntFunction<int[]> flat = query -> peers.getFirst().search(queries[query], Filter.ALL, LanceVectors.EXACT);
        scoreboard.compare(
                row("exact"), loop(1, search(ours, Filter.ALL, true)), "Lance, no index", loop(1, flat), Target.NONE);
    }

    private void compare(String label, int threads, IntFunction<int[]> ours, Peer peer, Filter filter, Truth truth)
            throws IOException, InterruptedException {
        recalls.add("%s %.3f / %.3f".formatted(label, truth.recall(filter, ours, 0), peer.recall));
        scoreboard.compare(row(label), loop(threads, ours), peer.name, loop(threads, peer.search), TARGET);
    }

    /** Lance has no server, so it stays embedded. */
    private void overHttp(Path folder, Peer peer, int threads) throws IOException, InterruptedException {
        String query = OurVectors.query(Filter.ALL, data.dimension, false);
        Path bodies = Files.write(
                folder.resolve("bodies.jsonl"),
                Stream.of(queries)
                        .map(vector -> JsonRoute.json(Map.of("query", query, "params", Map.of("v", vector))))
                        .toList());
        try (var server = OurServer.start(folder, settings)) {
            var wrk = JsonRoute.of(server, "query").wrk(CONNECTIONS, "random-line.lua", bodies.toString());
            scoreboard.compare(row("http"), wrk, peer.name + ", embedded", loop(threads, peer.search), Target.NONE);
        }
    }

    private Peer tuned(Filter filter, Truth truth) throws IOException {
        List<Peer> tuned = new ArrayList<>();
        for (LanceVectors lance : peers) {
            Tuned least = leastEffort(lance, filter, truth);
            if (least.recall >= RECALL) {
                IntFunction<int[]> search = query -> lance.search(queries[query], filter, least.effort);
                double perSecond = loop(1, search).measure(TRIAL).perSecond();
                tuned.add(new Peer(lance.kind() + " " + least.effort, search, least.recall, perSecond));
            }
        }
        return tuned.stream().max(Comparator.comparingDouble(Peer::perSecond)).orElseThrow();
    }

    /** Finding it is slow, so it is kept beside the index. */
    private Tuned leastEffort(LanceVectors lance, Filter filter, Truth truth) throws IOException {
        Path kept = Workspace.WORK.resolve(folderName(lance.kind())).resolve(filter + ".txt");
        for (int next = lance.kind().leastEffort(); !Files.exists(kept); ) {
            int effort = next;
            double recall = truth.recall(filter, query -> lance.search(queries[query], filter, effort), RECALL);
            next += Math.max(1, effort / 3);
            if (recall >= RECALL || next > MOST_EFFORT) {
                Files.writeString(kept, effort + " " + recall);
            }
        }
        String[] words = Files.readString(kept).split(" ", -1);
        return new Tuned(Integer.parseInt(words[0]), Double.parseDouble(words[1]));
    }

    private String folderName(LanceVectors.Kind kind) {
        return data.name() + "-" + kind;
    }

    private IntFunction<int[]> search(OurVectors ours, Filter filter, boolean exact) {
        String text = OurVectors.query(filter, data.dimension, exact);
        return query -> ours.search(text, queries[query]);
    }

    private static SearchLoop loop(int threads, IntFunction<int[]> search) {
        return new SearchLoop(threads, QUERIES, search);
    }

    private String row(String label) {
        return "nearest %d %s".formatted(data.dimension, label);
    }

    private static long residentBytes() throws IOException {
        return 4096
                * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
    }
}
