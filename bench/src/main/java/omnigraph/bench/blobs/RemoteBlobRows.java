package omnigraph.bench.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Seaweed;
import omnigraph.bench.Settings;
import omnigraph.bench.Target;
import omnigraph.bench.Workspace;

/** A Blob that our server keeps in SeaweedFS, beside the same bytes straight from SeaweedFS. */
public final class RemoteBlobRows {
    private static final String FOLDER = "remote-blobs";
    private static final Target CACHED = new Target(2, Target.Also.NOTHING);

    /** A cold server's cache holds this small a part of the Blob, so that it stays cold however long it is read. */
    private static final int COLD_PARTS = 16;

    private static final int UPLOADED_BYTES = 128 << 20;

    private record Setup(String name, Target target, long cacheBytes, List<String> options) {}

    private record Row(String name, Function<Origin, Contender> work) {}

    private final Seaweed store;
    private final Settings settings;
    private final Duration burnIn;
    private final Path file;
    private final long size;
    private final Path folder;

    public RemoteBlobRows(Seaweed store, Settings settings, Duration burnIn) throws IOException, InterruptedException {
        this.store = store;
        this.settings = settings;
        this.burnIn = burnIn;
        this.file = BlobsBench.randomFile(settings);
        this.size = Files.size(file);
        this.folder = Workspace.fresh(FOLDER);
    }

    /** Returns the table of memory, which is not a comparison. */
    public List<String> measure(Scoreboard scoreboard) throws IOException, InterruptedException {
        var memoryRows = new MemoryRows(() -> serve(size / 4), file, true, settings);
        List<Setup> setups = List.of(
                new Setup("cached", CACHED, 2 * size, List.of()),
                new Setup("cached, stale", CACHED, 2 * size, List.of("--max-staleness", "1s")),
                new Setup("cold", Target.NONE, size / COLD_PARTS, List.of()));
        if (setups.stream().noneMatch(this::isSelected)
                && memoryRows.names().stream().noneMatch(settings::selects)
                && !settings.selects(uploadRow())) {
            return List.of();
        }
        BlobsBench.createGraph(folder, command -> store.keepGraph(folder, command));
        Origin peer = Origin.of(store, file);
        peer.put(file);
        peer.verify(file);
        try (Origin ours = serve(0)) {
            ours.put(file);
        }
        for (Setup setup : setups) {
            if (isSelected(setup)) {
                compare(scoreboard, peer, setup);
            }
        }
        List<String> memory = memoryRows.measure();
        compareUploads(scoreboard, peer);
        Workspace.fresh(FOLDER);
        return memory;
    }

    private boolean isSelected(Setup setup) {
        return rows(setup.name()).stream().map(Row::name).anyMatch(settings::selects);
    }

    private void compare(Scoreboard scoreboard, Origin peer, Setup setup) throws IOException, InterruptedException {
        try (Origin ours = serve(setup.cacheBytes(), setup.options().toArray(String[]::new))) {
            ours.verify(file);
            scoreboard.burnIn(setup.name(), List.of(ours.ranges(4 << 10, size)), burnIn);
            for (Row row : rows(setup.name())) {
                scoreboard.compare(
                        row.name(),
                        row.work().apply(ours),
                        peer.name(),
                        row.work().apply(peer),
                        setup.target());
            }
        }
    }

    /** The whole is read on one connection, since two would share what is fetched. */
    private List<Row> rows(String cache) {
        return List.of(
                new Row("Blob, " + cache + ", 4 KiB", origin -> origin.ranges(4 << 10, size)),
                new Row("Blob, " + cache + ", 64 KiB", origin -> origin.ranges(64 << 10, size)),
                new Row("Blob, " + cache + ", 1 MiB", origin -> origin.ranges(1 << 20, size)),
                new Row("Blob, " + cache + ", whole", origin -> origin.whole(size, 1)));
    }

    private String uploadRow() {
        return "Blob, upload of %d MiB".formatted(Math.min(size, UPLOADED_BYTES) >> 20);
    }

    private void compareUploads(Scoreboard scoreboard, Origin peer) throws IOException, InterruptedException {
        if (!settings.selects(uploadRow())) {
            return;
        }
        try (InputStream in = Files.newInputStream(file);
                Origin ours = serve(2 * size)) {
            byte[] body = in.readNBytes(UPLOADED_BYTES);
            scoreboard.compare(uploadRow(), uploads(ours, body), peer.name(), uploads(peer, body), Target.NONE);
        }
    }

    private static Contender uploads(Origin origin, byte[] body) {
        return length -> {
            Duration cpuBefore = origin.process().cpu();
            long start = System.nanoTime(), now = start, slowest = 0, count = 0;
            for (; now - start < length.toNanos(); count++) {
                long sent = now;
                origin.put(BodyPublishers.ofByteArray(body));
                now = System.nanoTime();
                slowest = Math.max(slowest, now - sent);
            }
            Duration cpu = origin.process().cpu().minus(cpuBefore);
            return Sample.of(count, count * body.length, Duration.ofNanos(now - start), slowest / 1e3, cpu);
        };
    }

    private Origin serve(long cacheBytes, String... options) throws IOException {
        return Origin.of(OurServer.start(folder, settings, OurServer.policyFor("default"), serve -> {
            store.keepGraph(folder, serve);
            serve.environment().put("OMNIGRAPH_DISK_CACHE_BYTES", Long.toString(cacheBytes));
            serve.command().addAll(List.of(options));
        }));
    }
}
