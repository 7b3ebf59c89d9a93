package omnigraph.cli.command;

import omnigraph.async.Sender;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Who a write is by, and on what terms. */
final class WriterOptions {
    @Option(names = "--as", paramLabel = "ACTOR", description = "The actor that the commit names.")
    @Nullable
    String actor;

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

    Sender sender() {
        return new Sender(actor, idempotencyKey, expectedHead);
    }
}
