package omnigraph.cli.command;

import omnigraph.async.wire.RevertRequest;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "revert",
        description = "Make the commit that undoes another. The source is the undoing; the target is the branch.",
        footer = "  omnigraph commit revert $COMMIT --target modes.omni")
@SuppressWarnings("NullAway.Init")
final class RevertCommand extends MergingCommand {
    @Parameters(paramLabel = "COMMIT", description = "The commit to undo.")
    String id;

    @Option(names = "--branch", paramLabel = "NAME", description = "A branch that has the commit. Default: main.")
    @Nullable
    String branch;

    @Override
    int run(Console console) {
        RevertRequest request = RevertRequest.of(id, branch, terms(false));
        try (var graph = open(console)) {
            Body receipt = graph.revert(request);
            console.receipt(receipt, "%s on %s: %s".formatted(id, request.branch(), describe(receipt)));
        }
        return ExitCode.OK;
    }
}
