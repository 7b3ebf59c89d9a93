package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import omnigraph.async.LoadData;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = "Load JSON lines as one commit.",
        footer = {
            "  omnigraph load --target modes.omni --data conf/demo/data.jsonl --mode append",
            "  gzip -dc more.jsonl.gz | omnigraph load --target modes.omni --data - --mode merge"
        })
@SuppressWarnings("NullAway.Init")
public final class LoadCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--data", required = true, paramLabel = "FILE", description = "The records, or - for stdin.")
    String data;

    @Option(
            names = "--mode",
            required = true,
            paramLabel = "MODE",
            description = {
                "append: add, and fail on an id that exists.",
                "merge: add, or replace the entity with that id.",
                "overwrite: replace every type that the data has."
            })
    String mode;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Mixin
    ActorOption actor;

    @Option(names = "--yes", description = "Accepted for scripts. Nothing is asked about a local graph.")
    boolean yes;

    @Override
    int run(Console console) throws IOException {
        var request = LoadRequest.of(branch, null, mode);
        try (InputStream records = InputFiles.open(data);
                var session = target.open(console)) {
            Load load = session.operations()
                    .load(actor.name, request, new LoadData.Local(records))
                    .await()
                    .indefinitely();
            console.receipt(load, Receipts.line("loaded", sum(load.nodes()), sum(load.edges()), load.commit()));
        }
        return ExitCode.OK;
    }

    private static long sum(Map<String, Long> countByType) {
        return countByType.values().stream().mapToLong(Long::longValue).sum();
    }
}
