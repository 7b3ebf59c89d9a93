package omnigraph.cli.command;

import omnigraph.async.wire.MergeRequest;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = "Merge a branch into another, as one commit or not at all.",
        footer = {
            "  omnigraph branch merge drafts/tuning --target modes.omni --dry-run",
            "  omnigraph branch merge drafts/tuning --target modes.omni --delete-branch"
        })
@SuppressWarnings("NullAway.Init")
final class MergeCommand extends MergingCommand {
    @Parameters(paramLabel = "SOURCE", description = "The branch whose changes to take.")
    String source;

    @Option(names = "--into", paramLabel = "BRANCH", description = "Default: main.")
    @Nullable
    String into;

    @Option(names = "--delete-branch", description = "Then delete the source, unless it has moved.")
    boolean deleteBranch;

    @Override
    int run(Console console) {
        refuseIf(deleteBranch && (dryRun || asCommit), "--delete-branch goes with neither --dry-run nor --as-commit");
        MergeRequest request = MergeRequest.of(source, into, terms(deleteBranch));
        try (var graph = open(console)) {
            Body receipt = graph.merge(request);
            console.receipt(
                    receipt,
                    "%s into %s: %s%s".formatted(source, request.target(), describe(receipt), aboutSource(receipt)));
        }
        return ExitCode.OK;
    }

    private String aboutSource(Body receipt) {
        if (receipt.has("branch_delete_error_details")) {
            return "; %s was not deleted: %s"
                    .formatted(
                            source,
                            receipt.object("branch_delete_error_details").text("error"));
        }
        return deleteBranch ? "; deleted " + source : "";
    }
}
