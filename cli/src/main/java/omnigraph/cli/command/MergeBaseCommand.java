package omnigraph.cli.command;

import java.io.IOException;
import java.util.stream.Stream;
import omnigraph.async.wire.Branches;
import omnigraph.cli.output.Body;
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
        try (var graph = target.open(console)) {
            Body found = graph.mergeBase(Branches.orMain(source), Branches.orMain(into));
            console.result(found, Stream.of(found.object("merge_base").text("graph_commit_id")));
        }
        return ExitCode.OK;
    }
}
