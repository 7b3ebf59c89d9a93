package omnigraph.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.cli.demo.DemoGraph;

/** Runs each short command once, while the launcher's build records which classes to load ahead of time. */
public final class Rehearsal {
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
