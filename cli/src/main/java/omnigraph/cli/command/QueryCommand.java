package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.Target;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.client.StoredCall;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Format;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "query",
        description = "Run a read query.",
        footer = {
            "  omnigraph query playlist --target modes.omni --query conf/demo/queries.gq",
            "  omnigraph query darker --target modes.omni --query conf/demo/queries.gq \\",
            "    --params '{\"mode\": \"lydian\"}' --format csv",
            "  omnigraph query late_stops --target https://graphs.fleet.example --graph routes --format arrow > late.arrows",
            "  omnigraph query --target modes.omni -e 'query notes() { match { $n: Note } return { $n } }'"
        })
public final class QueryCommand extends StatementCommand {
    @Option(names = "--snapshot", paramLabel = "COMMIT", description = "Read the graph as it was at this commit.")
    @Nullable
    String snapshot;

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. Default: table.")
    @Nullable
    Format format;

    @Override
    Console console() {
        return new Console(format() == Format.JSON, quiet);
    }

    @Override
    int run(Console console) throws IOException {
        refuseIf(json && format() != Format.JSON, "give --json or --format, not both");
        refuseIf(branch != null && snapshot != null, "give --branch or --snapshot, not both");
        refuseIf(
                format() == Format.ARROW && console.showsResults(),
                "--format arrow is binary; send it to a file or a pipe");
        Function<GraphClient, InputStream> read = read(Target.of(branch, snapshot), format().asSent());
        try (var graph = target.open(console);
                InputStream body = read.apply(graph)) {
            console.rows(body, format());
        }
        return ExitCode.OK;
    }

    private Function<GraphClient, InputStream> read(Target where, ResultFormat sent) throws IOException {
        if (source == null) {
            StoredCall call = storedCall(where);
            return graph -> graph.query(call, sent);
        }
        var request = new ReadRequest(statement(source), where, sent);
        return graph -> graph.query(request);
    }

    private Format format() {
        return format != null ? format : json ? Format.JSON : Format.TABLE;
    }
}
