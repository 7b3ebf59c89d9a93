package omnigraph.cli.command;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;
import omnigraph.async.maintain.IndexReport;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.wire.Branches;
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

    static String describe(IndexInfo index) {
        return "%s.%s: %s index %s"
                .formatted(
                        index.type(),
                        index.property(),
                        index.kind(),
                        index.files() == 0
                                ? "not needed at this size"
                                : "stored for %d of %s, %s"
                                        .formatted(
                                                index.storedFiles(),
                                                Console.count(index.files(), "file"),
                                                Console.count(index.bytes(), "byte")));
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

        @Option(names = "--as", paramLabel = "ACTOR", description = "Whom the policy of a cluster's graph judges.")
        @Nullable
        String actor;

        Set<IndexInfo.Kind> rebuilt() {
            return Set.of();
        }

        @Override
        final int run(Console console) throws IOException {
            try (var session = target.open(console)) {
                IndexReport report = new MaintenanceOperations(session.host())
                        .buildIndexes(actor, Branches.orMain(branch), rebuilt())
                        .await()
                        .indefinitely();
                StringJoiner lines = new StringJoiner("\n");
                report.result().indexes().forEach(index -> lines.add(describe(index)));
                lines.add("built " + Console.count(report.result().built(), "index file"));
                console.result(report, lines.toString());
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
