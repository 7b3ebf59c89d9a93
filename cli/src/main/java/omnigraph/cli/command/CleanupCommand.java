package omnigraph.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import omnigraph.async.maintain.CleanupReport;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.cli.output.Console;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cleanup",
        description =
                "Remove old commits for good, and delete the files that nothing needs. Previews without --confirm.",
        footer = {
            "  omnigraph cleanup --target modes.omni --older-than 7d",
            "  omnigraph cleanup --target modes.omni --keep 10 --confirm"
        })
@SuppressWarnings("NullAway.Init")
public final class CleanupCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--keep", paramLabel = "N", description = "Keep each branch's N newest commits.")
    @Nullable
    Long keep;

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            converter = Period.class,
            description = "Keep all that is younger, such as 7d. The units are s, m, h, d and w.")
    @Nullable
    Duration olderThan;

    @Option(names = "--confirm", description = "Do it. This cannot be undone.")
    boolean confirm;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            converter = Period.class,
            description =
                    "If other processes have the graph open, how long they get to finish or announce their work. Default: 1m.")
    Duration grace = CleanupOptions.DEFAULT_GRACE;

    @Option(
            names = "--max-wait",
            paramLabel = "TIME",
            converter = Period.class,
            description =
                    "How much longer to wait for that work, before its files are left to the next cleanup. Default: 10m.")
    Duration maxWait = CleanupOptions.DEFAULT_MAX_WAIT;

    @Override
    int run(Console console) throws IOException {
        refuseIf(keep == null && olderThan == null, "say what to keep, with --keep N, --older-than AGE or both");
        refuseIf(keep != null && keep < 1, "--keep must be at least 1, since each branch keeps its head");
        var options = new CleanupOptions(
                requireNonNullElse(keep, 1L),
                requireNonNullElse(olderThan, Duration.ZERO),
                grace,
                maxWait,
                true,
                confirm,
                target.actor);
        try (var graph = target.openDirect(console)) {
            if (confirm) {
                target.confirm(console, "remove old commits for good");
                console.note("cleaning up; this takes at least %d s if another process has the graph open"
                        .formatted(grace.toSeconds()));
            }
            CleanupReport report = new MaintenanceOperations(graph.host())
                    .cleanup(options)
                    .await()
                    .indefinitely();
            if (confirm) {
                console.receipt(report, describe(report.result()));
            } else {
                console.result(report, describe(report.result()));
            }
        }
        return ExitCode.OK;
    }

    private static String describe(CleanupResult result) {
        String removed = Console.count(result.commitsRemoved(), "commit");
        return switch (result.outcome()) {
            case PREVIEWED ->
                "would remove %s, keep %d and free about %s; add --confirm to do so"
                        .formatted(removed, result.commitsKept(), freed(result));
            case COMPLETED ->
                "removed %s, kept %d and freed %s".formatted(removed, result.commitsKept(), freed(result));
            case DEFERRED ->
                "removed %s and kept %d, but freed nothing: a long read or write is under way; run it again later"
                        .formatted(removed, result.commitsKept());
        };
    }

    private static String freed(CleanupResult result) {
        String kinds = result.freed().entrySet().stream()
                .filter(kind -> kind.getValue() > 0)
                .map(kind -> kind.getKey().name().toLowerCase(Locale.ROOT) + " " + Console.size(kind.getValue()))
                .collect(joining(", "));
        return Console.size(result.bytesFreed()) + (kinds.isEmpty() ? "" : " (" + kinds + ")");
    }
}
