package omnigraph.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import omnigraph.async.wire.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments of a query. */
final class ParameterOptions {
    @Option(names = "--params", paramLabel = "JSON", description = "Parameters, as one object with no $ in its keys.")
    @Nullable
    String text;

    @Option(names = "--params-file", paramLabel = "FILE", description = "The same from a file, or - for stdin.")
    @Nullable
    String file;

    Map<String, @Nullable Object> read() throws IOException {
        if (file == null) {
            return Json.parseObject((text == null ? "{}" : text).getBytes(UTF_8), "--params");
        }
        if (text != null) {
            throw new Misuse("give --params or --params-file, not both");
        }
        return Json.parseObject(InputFiles.bytes(file), InputFiles.name(file));
    }
}
