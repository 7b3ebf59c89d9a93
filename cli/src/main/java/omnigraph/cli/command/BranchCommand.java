package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.NewBranch;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "branch",
        description = "Work with branches.",
        subcommands = {
            BranchCommand.Create.class,
            BranchCommand.ListAll.class,
            BranchCommand.Delete.class,
            MergeCommand.class,
            MergeBaseCommand.class,
            DiffCommand.OfBranch.class
        },
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph branch create drafts/tuning --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class BranchCommand {
    private BranchCommand() {}

    @Command(
            name = "create",
            description = "Start a branch. It copies nothing.",
            footer = "  omnigraph branch create drafts/tuning --target modes.omni")
    static final class Create extends ReportingCommand {
        @Parameters(paramLabel = "NAME", description = "The new branch.")
        String name;

        @Mixin
        TargetOption target;

        @Option(names = "--from", paramLabel = "BRANCH", description = "Default: main.")
        @Nullable
        String from;

        @Option(names = "--from-commit", paramLabel = "COMMIT", description = "Start here instead.")
        @Nullable
        String fromCommit;

        @Mixin
        WriterOptions writer;

        @Override
        int run(Console console) {
            refuseIf(from != null && fromCommit != null, "give --from or --from-commit, not both");
            NewBranch request = NewBranch.of(name, from, fromCommit);
            target.refuseOnServer(WriterOptions.CONDITION);
            try (var graph = target.open(console, writer)) {
                Body receipt = graph.createBranch(request);
                console.receipt(
                        receipt,
                        "created branch %s from %s at commit %s"
                                .formatted(name, receipt.text("from"), receipt.text("from_commit_id")));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "list",
            description = "Print the names of the branches.",
            footer = "  omnigraph branch list --target modes.omni --detailed")
    static final class ListAll extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--detailed", description = "Also each one's head and source.")
        boolean detailed;

        @Override
        int run(Console console) throws IOException {
            try (var graph = target.open(console)) {
                Body list = graph.branches(detailed);
                console.result(
                        list,
                        detailed
                                ? list.objects("details").stream().map(ListAll::describe)
                                : list.texts("branches").stream());
            }
            return ExitCode.OK;
        }

        private static String describe(Body branch) {
            return branch.object("head").text("graph_commit_id") + "  " + branch.text("name")
                    + (branch.has("from") ? "  (from " + branch.text("from") + ")" : "");
        }
    }

    @Command(
            name = "delete",
            description = "Delete a branch. Its commits stay until a cleanup.",
            footer = "  omnigraph branch delete drafts/tuning --target modes.omni")
    static final class Delete extends ReportingCommand {
        @Parameters(paramLabel = "NAME", description = "The branch.")
        String name;

        @Mixin
        TargetOption target;

        @Mixin
        WriterOptions writer;

        @Override
        int run(Console console) throws IOException {
            String branch = Branches.orMain(name);
            target.refuseOnServer(WriterOptions.CONDITION);
            target.confirm(console, "delete the branch " + branch);
            try (var graph = target.open(console, writer)) {
                console.receipt(graph.deleteBranch(branch), "deleted branch " + branch);
            }
            return ExitCode.OK;
        }
    }
}
