package omnigraph.bench.search;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.OurServer;
import omnigraph.bench.Workspace;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;

/** Stores that are built once, by a process of their own, and remember what each step of that took. */
final class Built {
    private Built() {}

    /** The folder {@code name}, which {@code builder}'s main method fills. It gets the folder after {@code before}. */
    static Path once(String name, Class<?> builder, List<String> before, String... after)
            throws IOException, InterruptedException {
        return Workspace.cached(name, folder -> {
            List<String> args = new ArrayList<>(before);
            args.add(folder.toString());
            args.addAll(List.of(after));
            ProcessBuilder command = Child.java("", builder, args.toArray(String[]::new));
            // Lance otherwise leaves two cores to I/O.
            command.environment()
                    .put(
                            "LANCE_CPU_THREADS",
                            Integer.toString(Runtime.getRuntime().availableProcessors()));
            Child.run(name, command);
        });
    }

    /** Makes our graph, and deletes the JSONL. The index is declared after the load, so that its build does not begin before it is timed. */
    static void loadAndIndex(Path folder, Path jsonl, String schema, String indexedSchema) throws IOException {
        try (Graph graph = Graph.create(OurServer.store(folder), schema, GraphOptions.defaults());
                InputStream source = Files.newInputStream(jsonl)) {
            record(folder, "load", () -> graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, source));
            graph.applySchema(WriteOptions.DEFAULT, indexedSchema, DataLoss.REFUSED);
            record(folder, "index", () -> graph.maintenance().buildIndexes(null, "main", Set.of()));
        }
        Files.delete(jsonl);
    }

    static void record(Path folder, String step, Runnable work) throws IOException {
        long bytesBefore = bytes(folder);
        Duration cpuBefore = SearchLoop.cpu();
        long start = System.nanoTime();
        work.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        double cpuSeconds = SearchLoop.cpu().minus(cpuBefore).toMillis() / 1e3;
        Files.writeString(
                folder.resolve(step + ".txt"),
                "%.1f s (%.1f s of CPU), %,d MB"
                        .formatted(seconds, cpuSeconds, (bytes(folder) - bytesBefore) / 1_000_000));
    }

    static String recorded(Path folder, String step) throws IOException {
        return Files.readString(folder.resolve(step + ".txt"));
    }

    private static long bytes(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
