package omnigraph.bench.replicas;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Seaweed;
import omnigraph.bench.Settings;
import omnigraph.bench.Workspace;
import omnigraph.bench.blobs.RemoteBlobRows;
import omnigraph.bench.writes.DistantRows;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replicas",
        description =
                "Servers on SeaweedFS: commits and reads with 30 ms added to the store; and Blobs, cached and cold, beside its own GET and PUT.")
public final class ReplicasBench implements Callable<Integer> {
    private static final String FOLDER = "replicas-store";

    @Option(
            names = "--burn-in",
            paramLabel = "<seconds>",
            description = "Load that each of our servers gets before its rows.")
    private int burnInSeconds = 60;

    @Mixin
    private Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Seaweed.isInstalled()) {
            System.err.println("this benchmark needs SeaweedFS, but weed is not on the PATH");
            return 1;
        }
        var scoreboard = new Scoreboard(settings);
        List<String> memory;
        try (Seaweed store = Seaweed.start(Workspace.fresh(FOLDER))) {
            new DistantRows(settings, scoreboard, store).run();
            memory = new RemoteBlobRows(store, settings, Duration.ofSeconds(burnInSeconds)).measure(scoreboard);
        }
        scoreboard.print();
        memory.forEach(System.out::println);
        Workspace.fresh(FOLDER);
        return 0;
    }
}
