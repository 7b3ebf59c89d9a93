package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import omnigraph.bench.Peer;

/** Kuzu with its file in {@code folder}. It runs only in child processes, and no statement needs an extension. */
record Kuzu(Path folder) {
    private static final Peer PEER = new Peer("kuzu");
    private static final List<String> JVM_OPTIONS = List.of("-XX:+UseParallelGC", "--enable-native-access=ALL-UNNAMED");

    private static final String PAGES = """
            CREATE NODE TABLE Page(
              slug STRING PRIMARY KEY, title STRING, words INT32, score DOUBLE, language STRING, site STRING, summary STRING)
            """;
    private static final String LINKS =
            "CREATE REL TABLE LINKS(FROM Page TO Page, weight DOUBLE, clicks INT32, kind STRING)";

    /** Copies in the CSV files of a {@link LinkGraph}, and says how long that took. */
    Duration load(Path data) throws IOException, InterruptedException {
        ProcessBuilder load = program(
                "Load.java",
                PAGES,
                LINKS,
                copy("Page", data.resolve(LinkGraph.PAGES_CSV)),
                copy("LINKS", data.resolve(LinkGraph.LINKS_CSV)));
        try (var loader = EmbeddedReader.start("kuzu", load)) {
            return Duration.ofNanos(Long.parseLong(loader.awaitReply()));
        }
    }

    /** The command for an {@link EmbeddedLoop}, which first replies with the number of threads that a query may use. */
    ProcessBuilder reader() throws IOException, InterruptedException {
        return program("Embedded.java");
    }

    private static String copy(String table, Path csv) {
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
