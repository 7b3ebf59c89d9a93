package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import omnigraph.bench.Peer;

/** Kuzu with its file in {@code folder}. It runs only in child processes, and no statement needs an extension. */
public record Kuzu(Path folder) {
    private static final Peer PEER = new Peer("kuzu");
    private static final List<String> JVM_OPTIONS = List.of("-XX:+UseParallelGC", "--enable-native-access=ALL-UNNAMED");

    /** For the {@link LinkGraph}. */
    public static final List<String> LINK_TABLES =
            List.of("""
            CREATE NODE TABLE Page(
                slug STRING PRIMARY KEY, title STRING, words INT32, score DOUBLE, language STRING, site STRING, summary STRING)
            """, "CREATE REL TABLE LINKS(FROM Page TO Page, weight DOUBLE, clicks INT32, kind STRING)");

    /** {@code values} has those of every row of every result. */
    public record Outcome(Duration time, List<String> values) {}

    /** Opens the database in a new process, runs the statements and closes it. */
    public Outcome run(List<String> statements) throws IOException, InterruptedException {
        try (var script = EmbeddedReader.start("kuzu", program("Script.java", statements.toArray(String[]::new)))) {
            Duration time = Duration.ofNanos(Long.parseLong(script.awaitReply()));
            return new Outcome(time, List.of(script.awaitReply().split("\t", -1)));
        }
    }

    /** Copies in the CSV files of a {@link LinkGraph}. */
    void load(Path data) throws IOException, InterruptedException {
        var statements = new ArrayList<>(LINK_TABLES);
        statements.add(copy("Page", data.resolve(LinkGraph.PAGES_CSV)));
        statements.add(copy("LINKS", data.resolve(LinkGraph.LINKS_CSV)));
        run(statements);
    }

    /** The command for an {@link EmbeddedLoop}, which first replies with the number of threads that a query may use. */
    ProcessBuilder reader() throws IOException, InterruptedException {
        return program("Embedded.java");
    }

    public static String copy(String table, Path csv) {
        return "COPY %s FROM '%s' (header = true)"
                .formatted(table, csv.toString().replace("\\", "\\\\").replace("'", "\\'"));
    }

    private ProcessBuilder program(String file, String... args) throws IOException, InterruptedException {
        var command = new ArrayList<>(
                List.of(PEER.program(file), folder.resolve("bench.kuzu").toString()));
        command.addAll(List.of(args));
        return PEER.java(JVM_OPTIONS, command);
    }
}
