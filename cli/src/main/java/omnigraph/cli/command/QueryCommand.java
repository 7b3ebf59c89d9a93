package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import omnigraph.async.Chunks;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Target;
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
        var request = new ReadRequest(statement(), Target.of(branch, snapshot));
        try (var session = target.open(console);
                InputStream body = Chunks.inputStream(session.operations().query(null, request))) {
            console.rows(body, format());
        }
        return ExitCode.OK;
    }

    private Format format() {
        return format != null ? format : json ? Format.JSON : Format.TABLE;
    }
}
