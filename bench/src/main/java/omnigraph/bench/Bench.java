package omnigraph.bench;

import omnigraph.bench.blobs.BlobsBench;
import omnigraph.bench.history.History;
import omnigraph.bench.load.LoadBench;
import omnigraph.bench.overload.Overload;
import omnigraph.bench.reads.Analytics;
import omnigraph.bench.reads.Embedded;
import omnigraph.bench.reads.Reads;
import omnigraph.bench.replicas.ReplicasBench;
import omnigraph.bench.search.SearchBench;
import omnigraph.bench.writes.Writes;
import omnigraph.cli.log.LogProvider;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "bench",
        description = "Measures OmniGraph beside its peers. Data, stores and logs are kept in bench/target/work.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            Reads.class,
            Writes.class,
            LoadBench.class,
            BlobsBench.class,
            Embedded.class,
            Analytics.class,
            History.class,
            SearchBench.class,
            Overload.class,
            ReplicasBench.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] args) {
        LogProvider.choose();
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        System.exit(new CommandLine(new Bench()).execute(args));
    }
}
