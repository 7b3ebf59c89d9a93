package omnigraph.cli.command;

import java.util.List;
import omnigraph.async.Sender;
import omnigraph.graph.GraphOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** On what terms a write is made. */
final class WriterOptions {
    /** For the writes whose route has no conditional form. */
    static final List<String> CONDITION = List.of("--if-commit");

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "Makes it safe to run the command again: a repeat changes nothing.")
    @Nullable
    String idempotencyKey;

    @Option(
            names = "--if-commit",
            paramLabel = "COMMIT",
            description = "Write only if the branch is at this commit; else exit with 4.")
    @Nullable
    String expectedHead;

    @Mixin
    WriteModeOption mode = new WriteModeOption();

    Sender sender(@Nullable String actor) {
        return new Sender(actor, idempotencyKey, expectedHead);
    }

    GraphOptions applyTo(GraphOptions options) {
        return options.withWriteMode(mode.value);
    }
}
