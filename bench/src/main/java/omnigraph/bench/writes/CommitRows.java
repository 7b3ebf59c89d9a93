package omnigraph.bench.writes;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Target.Also;
import omnigraph.bench.Workspace;
import omnigraph.bench.reads.Stores;

/** Durable one-row commits over HTTP, beside Neo4j's. */
record CommitRows(Settings settings, Scoreboard scoreboard, Stores stores) {
    private static final Target ALONE = new Target(1, Also.NOTHING);
    private static final Target TOGETHER = new Target(3, Also.NOTHING);
    private static final List<String> MODES = List.of("queued", "single", "optimistic");
    private static final List<Integer> WRITERS = List.of(1, 64, 1000);

    private record Row(String mode, boolean keyed, int writers) {
        String name() {
            return "http %s %d".formatted(keyed ? "keyed" : mode, writers);
        }
    }

    void run(Duration burnIn) throws IOException, InterruptedException {
        if (MODES.stream().allMatch(mode -> rows(mode).isEmpty())) {
            return;
        }
        try (var server = new Neo4j(Workspace.copy(stores.neo4j().home(), "writes-neo4j")).startServer()) {
            HttpWriter neo4j = HttpWriter.of(server);
            // Under many writers its threads starve the JIT compiler, and its rate is flat long before it is warm.
            scoreboard.burnIn("Neo4j", List.of(neo4j.contender(1, false)), burnIn);
            for (String mode : MODES) {
                compare(mode, neo4j);
            }
        }
    }

    private List<Row> rows(String mode) {
        return Stream.of(false, true)
                .filter(keyed -> !keyed || mode.equals(MODES.getFirst()))
                .flatMap(keyed -> WRITERS.stream().map(writers -> new Row(mode, keyed, writers)))
                .filter(row -> settings.selects(row.name()))
                .toList();
    }

    private void compare(String mode, HttpWriter neo4j) throws IOException, InterruptedException {
        if (rows(mode).isEmpty()) {
            return;
        }
        try (var server = OurServer.start(stores.copyOfOurs(), settings, "--write-mode", mode)) {
            HttpWriter ours = HttpWriter.of(server);
            for (Row row : rows(mode)) {
                scoreboard.compare(
                        row.name(),
                        ours.contender(row.writers, row.keyed),
                        "Neo4j",
                        neo4j.contender(row.writers, false),
                        row.writers == 1 ? ALONE : TOGETHER);
            }
        }
    }
}
