package omnigraph.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.wire.Branches;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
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
        try (var graph = target.open(console)) {
            Body info = graph.snapshot(Branches.orMain(branch));
            List<String> lines = new ArrayList<>();
            lines.add(info.text("graph_branch") + " is at commit " + info.text("graph_commit_id"));
            for (Body dataset : info.objects("datasets")) {
                lines.add(describe(dataset));
                dataset.objects("search_indexes").forEach(index -> lines.add("  " + IndexCommand.describe(index)));
            }
            console.result(info, lines.stream());
        }
        return ExitCode.OK;
    }

    private static String describe(Body dataset) {
        long logged = dataset.number("overlay_changes");
        return "%s: %s; %s%s"
                .formatted(
                        dataset.text("type_name"),
                        Console.count(dataset.number("entity_count"), dataset.text("entity_kind")),
                        dataset.has("published_dataset_version")
                                ? dataset.text("dataset_path") + " at version "
                                        + dataset.text("published_dataset_version")
                                : "no Lance version",
                        logged == 0 ? "" : ", and " + Console.count(logged, "change") + " in the log");
    }
}
