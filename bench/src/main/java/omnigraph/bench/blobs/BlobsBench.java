package omnigraph.bench.blobs;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Seaweed;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "blobs",
        description = "Ranges of a 1 GiB Blob beside nginx, and beside SeaweedFS if weed is on the PATH; then memory.")
public final class BlobsBench implements Callable<Integer> {
    private static final int MIB = 1 << 20;
    private static final int WHOLE_CONNECTIONS = 2;

    private record Row(String name, Function<Origin, Contender> work, double besideNginx) {}

    private static final double BESIDE_SEAWEED = 2;

    @Mixin
    private Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path file = randomFile(settings);
        Path folder = freshGraph();

        var scoreboard = new Scoreboard(settings);
        try (Origin ours = Origin.of(OurServer.start(folder, settings))) {
            ours.put(file);
            ours.verify(file);
            try (Origin nginx = Nginx.serve(file, folder.resolve("nginx"))) {
                compare(scoreboard, ours, nginx, file, Row::besideNginx);
            }
            if (Seaweed.isInstalled()) {
                try (Origin seaweed = Origin.of(Seaweed.start(folder.resolve("seaweed")), file)) {
                    seaweed.put(file);
                    compare(scoreboard, ours, seaweed, file, _ -> BESIDE_SEAWEED);
                }
            } else {
                System.err.println("skipping SeaweedFS: weed is not on the PATH");
            }
        }
        List<String> memory =
                new MemoryRows(() -> Origin.of(OurServer.start(folder, settings)), file, false, settings).measure();

        scoreboard.print();
        memory.forEach(System.out::println);
        Workspace.fresh("blobs");
        return 0;
    }

    private static void compare(Scoreboard scoreboard, Origin ours, Origin peer, Path file, ToDoubleFunction<Row> ratio)
            throws IOException, InterruptedException {
        peer.verify(file);
        for (Row row : rows(Files.size(file))) {
            scoreboard.compare(
                    row.name() + ", " + peer.name(),
                    row.work().apply(ours),
                    peer.name(),
                    row.work().apply(peer),
                    new Target(ratio.applyAsDouble(row), Target.Also.BY_CPU));
        }
    }

    private static List<Row> rows(long size) {
        return List.of(
                new Row("4 KiB ranges", origin -> origin.ranges(4 << 10, size), besideNginx(4 << 10)),
                new Row("64 KiB ranges", origin -> origin.ranges(64 << 10, size), besideNginx(64 << 10)),
                new Row("1 MiB ranges", origin -> origin.ranges(MIB, size), besideNginx(MIB)),
                new Row("whole", origin -> origin.whole(size, WHOLE_CONNECTIONS), 1));
    }

    /** The target for ranges of this length. */
    public static double besideNginx(int length) {
        return length <= 4 << 10 ? 0.8 : 1;
    }

    /** The folder of a graph whose one Blob is null. */
    public static Path freshGraph() throws IOException, InterruptedException {
        Path folder = Workspace.fresh("blobs");
        createGraph(folder, _ -> {});
        return folder;
    }

    static void createGraph(Path folder, Consumer<ProcessBuilder> adjust) throws IOException {
        OurServer.init(folder, "node File {\n  name: String @key\n  content: Blob?\n}\n", adjust);
        Path data = Files.writeString(folder.resolve("files.jsonl"), """
                {"type": "File", "data": {"name": "random"}}
                """);
        OurServer.load(folder, data, adjust);
    }

    public static Path randomFile(Settings settings) throws IOException, InterruptedException {
        long mebibytes = Math.max(2, Math.round(1024 * settings.scale()));
        String name = "random.bin";
        return Workspace.cached("random-" + mebibytes + "-mib", folder -> {
                    var random = new SplittableRandom(1);
                    byte[] block = new byte[MIB];
                    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
                        for (long i = 0; i < mebibytes; i++) {
                            random.nextBytes(block);
                            out.write(block);
                        }
                    }
                })
                .resolve(name);
    }
}
