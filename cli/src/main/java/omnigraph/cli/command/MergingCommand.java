package omnigraph.cli.command;

import java.util.function.UnaryOperator;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.compiler.ir.MergeTerms;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that merge and revert share. */
@SuppressWarnings("NullAway.Init")
abstract class MergingCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(
            names = "--granularity",
            paramLabel = "UNIT",
            description = "entity (the default), or property to join edits to different properties of one entity.")
    @Nullable
    String granularity;

    @Option(
            names = "--prefer",
            paramLabel = "SIDE",
            description = "source or target: who wins where both changed one thing.")
    @Nullable
    String prefer;

    @Option(names = "--dry-run", description = "Print the outcome or the conflicts, and change nothing.")
    boolean dryRun;

    @Option(names = "--as-commit", description = "Record an unpublished commit, and leave the branch where it is.")
    boolean asCommit;

    @Mixin
    WriterOptions writer;

    final MergeTerms terms(boolean deleteBranch) {
        refuseIf(dryRun && asCommit, "give --dry-run or --as-commit, not both");
        return new MergeTerms(granularity, prefer, dryRun, asCommit, deleteBranch);
    }

    /** A dry run must not take the single writer's fence. */
    final GraphClient open(Console console) {
        return target.open(console, writer.sender(target.actor), dryRun ? UnaryOperator.identity() : writer::applyTo);
    }

    final String describe(Body receipt) {
        String words = receipt.text("outcome").replace('_', ' ');
        if (!receipt.has("commit")) {
            return dryRun ? words + " (dry run)" : words;
        }
        return words + (asCommit ? " in unpublished commit " : " in commit ") + Receipts.commitOf(receipt);
    }
}
