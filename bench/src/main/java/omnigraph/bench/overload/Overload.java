package omnigraph.bench.overload;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Stores;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "overload",
        description = {
            "A quiet actor beside floods of ten times capacity; then reads and Blobs with JWTs, and reads over TLS.",
            "Needs Linux, wrk, nginx and openssl. Rows are named like 'flood of writes', 'jwt point' and 'tls point'."
        })
public final class Overload implements Callable<Integer> {
    @Mixin
    private final Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        var stores = new Stores(LinkGraph.atScale(settings.scale()));
        List<String> floods = new FloodRows(stores, settings).measure();
        var scoreboard = new Scoreboard(settings);
        new CredentialRows(stores, settings, scoreboard).measure();
        if (!scoreboard.isEmpty()) {
            scoreboard.print();
        }
        floods.forEach(System.out::println);
        return 0;
    }
}
