package omnigraph.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.cli.demo.DemoGraph;

/** Runs the common commands once, while the launcher's build records which classes to load ahead of time. */
public final class Rehearsal {
    private static final int BULK_ROWS = 50_000;

    private Rehearsal() {}

    /** Takes a folder to work in. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        Path graph = folder.resolve("rehearsal.omni");
        Path schema = copy(DemoGraph.SCHEMA, folder), queries = copy(DemoGraph.QUERIES, folder);
        run("version");
        run("lint", "--schema", schema, "--query", queries);
        run("init", graph, "--schema", schema);
        run("load", "--target", graph, "--data", copy(DemoGraph.DATA, folder), "--mode", "merge");
        run("mutate", "add_note", "--target", graph, "--query", queries, "--params", "{\"name\":\"A3\",\"hertz\":220}");
        run("query", "playlist", "--target", graph, "--query", queries);
        run("query", "by_third", "--target", graph, "--query", queries, "--json");
        loadInBulk(graph, folder);
    }

    /** Lance's writer and the key trees are many classes, which only a large load uses. */
    private static void loadInBulk(Path graph, Path folder) throws IOException {
        Path recordings = csv(folder, "slug,title", row -> "take-%d,Take %d".formatted(row, row));
        run("load", "--target", graph, "--data", recordings, "--type", "Recording", "--mode", "append");
        Path plays = csv(folder, "from,to,second", row -> "take-%d,dorian,%d".formatted(row, row));
        run("load", "--target", graph, "--data", plays, "--type", "Plays", "--mode", "append");
    }

    private static Path csv(Path folder, String header, IntFunction<String> row) throws IOException {
        Stream<String> lines =
                Stream.concat(Stream.of(header), IntStream.range(0, BULK_ROWS).mapToObj(row));
        return Files.write(folder.resolve("bulk.csv"), lines.toList());
    }

    private static Path copy(String name, Path folder) throws IOException {
        return Files.writeString(folder.resolve(name), DemoGraph.text(name));
    }

    private static void run(Object... args) {
        if (Main.run(Stream.of(args).map(Object::toString).toArray(String[]::new)) != 0) {
            throw new IllegalStateException(args[0] + " failed");
        }
    }
}
