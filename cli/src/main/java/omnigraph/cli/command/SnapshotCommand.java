package omnigraph.cli.command;

import java.io.IOException;
import java.util.StringJoiner;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.maintain.SnapshotInfo;
import omnigraph.async.wire.Branches;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.graph.maintain.DatasetInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = "Print a branch's head, and each table's size, Lance version and search indexes.",
        footer = "  omnigraph snapshot --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class SnapshotCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Override
    int run(Console console) throws IOException {
        try (var session = target.open(console)) {
            SnapshotInfo info = new MaintenanceOperations(session.host())
                    .snapshot(null, Branches.orMain(branch))
                    .await()
                    .indefinitely();
            StringJoiner lines = new StringJoiner("\n")
                    .add(Printable.line(info.branch()) + " is at commit "
                            + info.head().id());
            info.datasets().forEach(dataset -> {
                lines.add(describe(dataset));
                dataset.indexes().forEach(index -> lines.add("  " + IndexCommand.describe(index)));
            });
            console.result(info, lines.toString());
        }
        return ExitCode.OK;
    }

    private static String describe(DatasetInfo dataset) {
        return "%s: %s; %s%s"
                .formatted(
                        dataset.type().name(),
                        Console.count(dataset.entities(), dataset.type().kind()),
                        dataset.version() == null
                                ? "no Lance version"
                                : dataset.path() + " at version " + dataset.unsignedVersion(),
                        dataset.overlayChanges() == 0
                                ? ""
                                : ", and " + Console.count(dataset.overlayChanges(), "change") + " in the log");
    }
}
