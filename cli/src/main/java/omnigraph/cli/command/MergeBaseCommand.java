package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.async.history.MergeOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.MergeBaseJson;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge-base",
        description = "Print the id of the newest commit that two branches share.",
        footer = "  omnigraph branch merge-base drafts/tuning --target modes.omni")
@SuppressWarnings("NullAway.Init")
final class MergeBaseCommand extends ReportingCommand {
    @Parameters(paramLabel = "SOURCE", description = "One branch.")
    String source;

    @Option(names = "--into", paramLabel = "BRANCH", description = "The other. Default: main.")
    @Nullable
    String into;

    @Mixin
    TargetOption target;

    @Override
    int run(Console console) throws IOException {
        try (var session = target.open(console)) {
            MergeBaseJson found = new MergeOperations(session.host())
                    .base(null, Branches.orMain(source), Branches.orMain(into))
                    .await()
                    .indefinitely();
            console.result(found, found.commits().base().id());
        }
        return ExitCode.OK;
    }
}
