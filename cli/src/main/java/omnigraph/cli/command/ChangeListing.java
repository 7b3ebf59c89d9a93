package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.output.ChangeLines;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that prints changes as they are found. */
@SuppressWarnings("NullAway.Init")
abstract class ChangeListing extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Mixin
    FilterOptions wanted;

    @Option(names = "--limit", paramLabel = "N", description = "The changes in a page, up to 8192. Default: 1000.")
    @Nullable
    String limit;

    @Option(names = "--page-token", paramLabel = "TOKEN", description = "Only this page. Default: all, as one.")
    @Nullable
    String pageToken;

    @Option(
            names = "--blobs",
            paramLabel = "HOW",
            description = "With --json: inline (default) gives their bytes, describe their size and hash.")
    @Nullable
    String blobs;

    abstract InputStream changes(GraphClient graph, ChangeQuery query);

    @Override
    int run(Console console) throws IOException {
        refuseIf(blobs != null && !json, "--blobs goes with --json");
        ChangeQuery page = ChangeQuery.of(wanted.filter(), limit, pageToken, json ? blobs : "describe");
        ChangeQuery query = pageToken == null ? page.followingPages() : page;
        try (var graph = target.open(console);
                InputStream body = changes(graph, query)) {
            if (json) {
                console.relay(body);
            } else {
                ChangeLines.print(body, console);
            }
        }
        return ExitCode.OK;
    }
}
