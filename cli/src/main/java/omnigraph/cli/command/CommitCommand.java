package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.CommitLines;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Format;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "commit",
        description = "Work with commits.",
        subcommands = {
            CommitCommand.ListAll.class,
            CommitCommand.Show.class,
            DiffCommand.OfCommit.class,
            CommitCommand.Publish.class,
            CommitCommand.Drop.class,
            RevertCommand.class
        },
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph commit list --target modes.omni --limit 10")
@SuppressWarnings("NullAway.Init")
public final class CommitCommand {
    private CommitCommand() {}

    @Command(
            name = "list",
            description = "Print a branch's commits, newest first.",
            footer = "  omnigraph commit list --target modes.omni --limit 10")
    static final class ListAll extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;

        @Option(names = "--limit", paramLabel = "N", description = "One page of so many, up to 1000. Default: all.")
        @Nullable
        String limit;

        @Option(names = "--page-token", paramLabel = "TOKEN", description = "Go on from an earlier page.")
        @Nullable
        String pageToken;

        @Option(names = "--unpublished", description = "Those that wait to be published, instead of the history.")
        boolean unpublished;

        @Option(names = "--unattached", description = "Those that can never be.")
        boolean unattached;

        @Override
        int run(Console console) throws IOException {
            refuseIf(unpublished && unattached, "give --unpublished or --unattached, not both");
            var request = CommitsRequest.of(
                    branch, unpublished ? "unpublished" : unattached ? "unattached" : null, limit, pageToken);
            try (var graph = target.open(console);
                    InputStream body = graph.commits(request)) {
                if (json) {
                    console.rows(body, Format.JSON);
                } else {
                    CommitLines.print(body, console);
                }
            }
            return ExitCode.OK;
        }
    }

    /** A command about one commit. */
    abstract static class OfOne extends ReportingCommand {
        @Parameters(paramLabel = "COMMIT", description = "The commit's id.")
        String id;

        @Mixin
        TargetOption target;
    }

    @Command(
            name = "show",
            description = "Print one commit.",
            footer = "  omnigraph commit show $COMMIT --target modes.omni")
    static final class Show extends OfOne {
        @Override
        int run(Console console) throws IOException {
            try (var graph = target.open(console)) {
                Body commit = graph.commit(id);
                console.result(commit, CommitLines.describe(commit));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "publish",
            description = "Make an unpublished commit the head of its branch.",
            footer = "  omnigraph commit publish $COMMIT --target modes.omni")
    static final class Publish extends OfOne {
        @Mixin
        WriterOptions writer;

        @Override
        int run(Console console) {
            target.refuseOnServer(WriterOptions.CONDITION);
            try (var graph = target.open(console, writer)) {
                Body commit = graph.publish(id);
                console.receipt(commit, "published commit %s on %s".formatted(id, CommitLines.branchOf(commit)));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "drop",
            description = "Remove an unpublished or unattached commit, and those that follow it.",
            footer = "  omnigraph commit drop $COMMIT --target modes.omni")
    static final class Drop extends OfOne {
        @Mixin
        WriterOptions writer;

        @Override
        int run(Console console) {
            target.refuseOnServer(WriterOptions.CONDITION);
            try (var graph = target.open(console, writer)) {
                graph.drop(id);
                console.receipt(_ -> {}, "dropped commit " + id + " and any that followed it");
            }
            return ExitCode.OK;
        }
    }
}
