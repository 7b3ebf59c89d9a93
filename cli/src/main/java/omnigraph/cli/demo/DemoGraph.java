package omnigraph.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;

/** Makes the example from the files of conf/demo, which the build copies beside this class. */
public final class DemoGraph {
    public static final String SCHEMA = "schema.pg",
            DATA = "data.jsonl",
            QUERIES = "queries.gq",
            POLICY = "policy.yaml";

    private static final BlobSelector AUDIO = new BlobSelector("node", "Recording", "modes", "audio");

    private DemoGraph() {}

    public static String text(String file) throws IOException {
        try (InputStream in = open(file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** The graph takes its name only when it is whole, so a run that was cut short is simply done again. */
    public static Path createIfAbsent(Path folder) throws IOException {
        Path root = Files.createDirectories(folder).resolve("modes.omni"), unfinished = folder.resolve("unfinished");
        try (var lockFile = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
                var _ = lockFile.lock()) {
            if (!Files.exists(root)) {
                delete(unfinished);
                create(unfinished);
                Files.move(unfinished, root);
                try (var renamed = FileChannel.open(folder, READ)) {
                    renamed.force(true);
                }
            }
        }
        return root;
    }

    private static void create(Path root) throws IOException {
        try (Graph graph = Graph.create(root, text(SCHEMA), GraphOptions.defaults());
                InputStream data = open(DATA)) {
            graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, data);
            graph.putBlob(
                    WriteOptions.DEFAULT,
                    AUDIO,
                    new ByteArrayInputStream(ModesRecording.wav()),
                    "audio/wav",
                    BlobCondition.ALWAYS);
        }
    }

    private static InputStream open(String file) {
        return Objects.requireNonNull(DemoGraph.class.getResourceAsStream(file), file);
    }

    private static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
