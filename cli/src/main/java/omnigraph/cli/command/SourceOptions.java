package omnigraph.cli.command;

import java.io.IOException;
import java.util.Objects;
import omnigraph.cli.output.SourceText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where queries come from. It is an exclusive group, so exactly one is set. */
final class SourceOptions {
    @Option(names = "--query", paramLabel = "FILE", description = "A .gq file, or - for stdin.")
    @Nullable
    String file;

    @Option(
            names = {"-e", "--query-string"},
            paramLabel = "GQ",
            description = "The text itself.")
    @Nullable
    String text;

    SourceText read() throws IOException {
        return text != null ? new SourceText("<query>", text) : InputFiles.source(Objects.requireNonNull(file));
    }
}
