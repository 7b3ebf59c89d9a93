package omnigraph.cli.command;

import omnigraph.async.history.MergeOperations;
import omnigraph.async.wire.MergeReceipt;
import omnigraph.async.wire.MergeRequest;
import omnigraph.cli.output.Console;
import omnigraph.compiler.error.GraphException;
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
        try (var session = open(console)) {
            MergeReceipt receipt = new MergeOperations(session.host())
                    .merge(writer.sender(), request)
                    .await()
                    .indefinitely();
            String line =
                    "%s into %s: %s".formatted(source, request.target(), describe(receipt.outcome(), receipt.commit()));
            console.receipt(receipt, line + aboutSource(receipt));
        }
        return ExitCode.OK;
    }

    private String aboutSource(MergeReceipt receipt) {
        GraphException failure = receipt.result().deleteFailure();
        if (failure != null) {
            return "; %s was not deleted: %s".formatted(source, failure.getMessage());
        }
        return deleteBranch ? "; deleted " + source : "";
    }
}
