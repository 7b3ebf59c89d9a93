package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.async.changes.BaselineRequest;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.wire.Branches;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.output.ChangeLines;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.LastLine;
import omnigraph.cli.output.WholeFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "changes",
        description = "Read a branch's change feed.",
        subcommands = {ChangesCommand.Poll.class, ChangesCommand.Baseline.class},
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph changes poll --follow --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class ChangesCommand {
    private ChangesCommand() {}

    @Command(
            name = "poll",
            description = "Print the changes of each commit up to the head, and then a cursor.",
            footer = {
                "  omnigraph changes poll --start beginning --target modes.omni",
                "  omnigraph changes poll --cursor $CURSOR --follow --json --target modes.omni"
            })
    static final class Poll extends ChangeListing {
        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;

        @Option(names = "--start", paramLabel = "WHERE", description = "now (default), beginning or after:COMMIT.")
        @Nullable
        String start;

        @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on from an earlier poll or a baseline.")
        @Nullable
        String cursor;

        @Option(names = "--cross-schema", description = "Report a change of the schema, and do not stop before it.")
        boolean crossSchema;

        @Option(names = "--follow", description = "Then wait for more commits. With --json, print a line for each.")
        boolean follow;

        @Override
        InputStream changes(GraphClient graph, ChangeQuery query) {
            refuseIf(
                    Stream.of(start, cursor, pageToken).filter(Objects::nonNull).count() > 1,
                    "give only one of --start, --cursor and --page-token");
            FeedQuery feed = FeedQuery.of(branch, start, cursor, crossSchema, query);
            return follow ? graph.follow(cursor == null ? feed : feed.afterEvent(cursor)) : graph.poll(feed);
        }
    }

    @Command(
            name = "baseline",
            description = "Write a branch as export does, and print the cursor of the changes that follow.",
            footer = "  omnigraph changes baseline --out modes.jsonl --target modes.omni")
    static final class Baseline extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;

        @Mixin
        FilterOptions wanted;

        @Option(
                names = "--out",
                paramLabel = "FILE",
                description = "For the records. Without it they go to stdout, with the cursor in a last line.")
        @Nullable
        Path out;

        @Override
        int run(Console console) throws IOException {
            var request = new BaselineRequest(Branches.orMain(branch), wanted.filter());
            try (var graph = target.open(console);
                    InputStream body = graph.baseline(request)) {
                if (out == null || out.toString().equals("-")) {
                    console.relay(body);
                    return ExitCode.OK;
                }
                var records = new LastLine(body);
                WholeFile.write(records, out);
                if (json) {
                    console.relay(records.line());
                } else {
                    ChangeLines.print(records.line(), console);
                }
            }
            return ExitCode.OK;
        }
    }
}
