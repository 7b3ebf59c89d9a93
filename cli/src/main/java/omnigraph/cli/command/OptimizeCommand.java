package omnigraph.cli.command;

import com.github.f4b6a3.ulid.UlidCreator;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        description =
                "Rewrite main's tables without what is deleted, dropped or still in the log, so that cleanup can free it.",
        footer = {
            "  omnigraph optimize --target modes.omni --datasets node:Mode,edge:Darkens",
            "  omnigraph optimize --target https://graphs.fleet.example --graph routes --timeout 900"
        })
@SuppressWarnings("NullAway.Init")
public final class OptimizeCommand extends ReportingCommand {
    private static final int FAILED = 1, UNKNOWN = 2;

    @Mixin
    TargetOption target;

    @Option(names = "--datasets", split = ",", paramLabel = "TYPE", description = "Only these. Default: all.")
    List<String> datasets = new ArrayList<>();

    // OmniGraph bounds how long its optimize holds up writes, and then resumes. Ours holds up none, and does every
    // table.
    @Option(
            names = {"--max-gate-hold", "--start-at"},
            hidden = true)
    List<String> pacing = new ArrayList<>();

    @Option(names = "--operation", paramLabel = "ULID", description = "Running it again with this id changes nothing.")
    @Nullable
    String id;

    @Mixin
    WaitOptions waiting = new WaitOptions();

    @Override
    int run(Console console) throws InterruptedException {
        target.refuseOnStorage(WaitOptions.NAMES);
        boolean waits = waiting.isWanted(true);
        var order = new OptimizeOrder(id == null ? UlidCreator.getUlid().toString() : id, datasets);
        try (var graph = target.open(console)) {
            if (target.isServed(console)) {
                console.note("operation " + order.id());
            }
            Body answer = graph.optimize(order);
            if (waits) {
                answer = waiting.until(OptimizeCommand::hasEnded, answer, _ -> graph.operation(order.id()));
            }
            if (hasEnded(answer)) {
                return report(console, answer);
            }
            console.receipt(
                    answer,
                    "operation %s has not ended; repeat this with --operation %<s to follow it".formatted(order.id()));
            return waits ? WaitOptions.EXPIRED : ExitCode.OK;
        }
    }

    /** Only its own replica knows of one that is running. */
    private static boolean hasEnded(Body answer) {
        return answer.has("operation") && !answer.flag("in_progress");
    }

    private static int report(Console console, Body answer) {
        Body operation = answer.object("operation");
        String state = operation.text("state");
        if (!state.equals("succeeded")) {
            console.receipt(answer, state + ": " + operation.textOrNull("reason"));
            return state.equals("unsettled") ? UNKNOWN : FAILED;
        }
        operation
                .object("outcome")
                .objects("datasets")
                .forEach(each -> console.note(each.text("type_key") + ": " + each.text("outcome")));
        console.receipt(
                answer,
                operation.has("published_commit")
                        ? "optimized in commit " + operation.text("published_commit")
                        : "nothing was optimized");
        return ExitCode.OK;
    }
}
