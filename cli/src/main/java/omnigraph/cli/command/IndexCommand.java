package omnigraph.cli.command;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.wire.Branches;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.graph.maintain.IndexInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "index",
        description = "Build search indexes ahead of need. Searches give the same answers without.",
        subcommands = {IndexCommand.Build.class, IndexCommand.Rebuild.class},
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph index build --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class IndexCommand {
    private IndexCommand() {}

    static String describe(Body index) {
        long files = index.number("files");
        return "%s.%s: %s index %s"
                .formatted(
                        index.text("type_name"),
                        index.text("property"),
                        index.text("kind"),
                        files == 0
                                ? "not needed at this size"
                                : "stored for %d of %s, %s"
                                        .formatted(
                                                index.number("stored_files"),
                                                Console.count(files, "file"),
                                                Console.count(index.number("bytes"), "byte")));
    }

    @Command(
            name = "build",
            description = "Build the search indexes that are missing or damaged.",
            footer = "  omnigraph index build --target modes.omni")
    static class Build extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;

        Set<IndexInfo.Kind> rebuilt() {
            return Set.of();
        }

        @Override
        final int run(Console console) throws IOException {
            try (var graph = target.openDirect(console)) {
                Body report = Body.of(new MaintenanceOperations(graph.host())
                        .buildIndexes(target.actor, Branches.orMain(branch), rebuilt())
                        .await()
                        .indefinitely());
                console.result(
                        report,
                        Stream.concat(
                                report.objects("search_indexes").stream().map(IndexCommand::describe),
                                Stream.of("built " + Console.count(report.number("built_files"), "index file"))));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "rebuild",
            description = "Build search indexes anew.",
            footer = "  omnigraph index rebuild --kind full-text --target modes.omni")
    static final class Rebuild extends Build {
        @Option(names = "--kind", paramLabel = "KIND", description = "Only full-text, or only vector. Default: both.")
        IndexInfo.@Nullable Kind kind;

        @Override
        Set<IndexInfo.Kind> rebuilt() {
            return kind == null ? EnumSet.allOf(IndexInfo.Kind.class) : Set.of(kind);
        }
    }
}
