package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Format;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description =
                "Report a graph's storage format. There is only one so far, so nothing is converted, and a newer one is refused.",
        footer = "  omnigraph upgrade --target modes.omni --check")
@SuppressWarnings("NullAway.Init")
public final class UpgradeCommand extends ReportingCommand {
    private static final int CHECK_FAILED = 1;

    @Mixin
    TargetOption target;

    @Option(names = "--check", description = "Only say what would be done.")
    boolean check;

    @Override
    int run(Console console) throws IOException {
        // A newer release has written the log's end or the newest checkpoint, and opening reads both.
        try (var _ = target.openDirect(console)) {
            console.result(
                    report("already_current", null),
                    "the graph has storage format %d, which is current".formatted(Format.VERSION));
            return ExitCode.OK;
        } catch (GraphException failure) {
            if (failure.code() != ErrorCode.UNSUPPORTED_FORMAT) {
                throw failure;
            }
            console.result(report("check_failed", failure.getMessage()), Printable.line(failure.getMessage()));
            return CHECK_FAILED;
        }
    }

    private static Wire report(String outcome, @Nullable String reason) {
        return json -> {
            json.writeStringField("outcome", outcome);
            json.writeNumberField("internal_schema_version", Format.VERSION);
            Wire.writeOptional(json, "reason", reason);
        };
    }
}
