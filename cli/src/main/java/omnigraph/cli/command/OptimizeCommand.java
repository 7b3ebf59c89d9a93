package omnigraph.cli.command;

import com.github.f4b6a3.ulid.UlidCreator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.maintain.OperationRecord;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.cli.output.Console;
import omnigraph.graph.maintain.OptimizeResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        description =
                "Rewrite main's tables without what is deleted, dropped or still in the log, so that cleanup can free it.",
        footer = "  omnigraph optimize --target modes.omni --datasets node:Mode,edge:Darkens")
@SuppressWarnings("NullAway.Init")
public final class OptimizeCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--datasets", split = ",", paramLabel = "TYPE", description = "Only these. Default: all.")
    List<String> datasets = new ArrayList<>();

    @Option(names = "--as", paramLabel = "ACTOR", description = "The actor that the commit names.")
    @Nullable
    String actor;

    // OmniGraph bounds how long its optimize holds up writes, and then resumes. Ours holds up none, and does every
    // table.
    @Option(
            names = {"--max-gate-hold", "--start-at"},
            hidden = true)
    List<String> pacing = new ArrayList<>();

    @Option(names = "--operation", paramLabel = "ULID", description = "Running it again with this id changes nothing.")
    @Nullable
    String id;

    @Override
    int run(Console console) {
        var order = new OptimizeOrder(id == null ? UlidCreator.getUlid().toString() : id, datasets);
        try (var session = target.open(console)) {
            OperationRecord record = new MaintenanceOperations(session.host())
                    .optimize(actor, order)
                    .await()
                    .indefinitely();
            OptimizeResult result = Objects.requireNonNull(record.result());
            result.datasets()
                    .forEach(each -> console.note(
                            each.typeKey() + ": " + each.outcome().name().toLowerCase(Locale.ROOT)));
            console.receipt(
                    OperationRecord.lookup(record, target.root.toString()),
                    result.commit() == null
                            ? "nothing was optimized"
                            : "optimized in commit " + result.commit().id());
        }
        return ExitCode.OK;
    }
}
