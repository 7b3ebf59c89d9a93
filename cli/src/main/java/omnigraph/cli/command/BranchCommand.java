package omnigraph.cli.command;

import java.io.IOException;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.async.history.BranchOperations;
import omnigraph.async.wire.BranchList;
import omnigraph.async.wire.BranchReceipt;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.NewBranch;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.graph.branch.BranchInfo;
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
            try (var session = target.open(console, writer)) {
                BranchReceipt receipt = new BranchOperations(session.host())
                        .create(writer.sender(), request)
                        .await()
                        .indefinitely();
                BranchInfo.Origin origin = Objects.requireNonNull(receipt.origin());
                console.receipt(
                        receipt,
                        "created branch %s from %s at commit %s".formatted(name, origin.branch(), origin.commit()));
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
            try (var session = target.open(console)) {
                BranchList list = new BranchOperations(session.host())
                        .list(null, detailed)
                        .await()
                        .indefinitely();
                Stream<String> lines = list.details() == null
                        ? list.names().stream()
                        : list.details().stream().map(ListAll::describe);
                console.result(list, lines.map(Printable::line).collect(Collectors.joining("\n")));
            }
            return ExitCode.OK;
        }

        private static String describe(BranchInfo branch) {
            return branch.head().id() + "  " + branch.name()
                    + (branch.origin() == null
                            ? ""
                            : "  (from " + branch.origin().branch() + ")");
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

        @Option(names = "--yes", description = "Accepted for scripts. Nothing is asked about a local graph.")
        boolean yes;

        @Override
        int run(Console console) {
            String branch = Branches.orMain(name);
            try (var session = target.open(console, writer)) {
                console.receipt(
                        new BranchOperations(session.host())
                                .delete(writer.sender(), branch)
                                .await()
                                .indefinitely(),
                        "deleted branch " + branch);
            }
            return ExitCode.OK;
        }
    }
}
