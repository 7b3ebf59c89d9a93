package omnigraph.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.Settings;
import omnigraph.async.wire.Statement;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options with which {@code query} and {@code mutate} say what to run, and where. */
@SuppressWarnings("NullAway.Init")
abstract class StatementCommand extends ReportingCommand {

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Which query, if the text holds several.")
    @Nullable
    String name;

    @Mixin
    TargetOption target;

    @ArgGroup(multiplicity = "1")
    SourceOptions source;

    @Option(names = "--params", paramLabel = "JSON", description = "Parameters, as one object with no $ in its keys.")
    @Nullable
    String params;

    @Option(names = "--params-file", paramLabel = "FILE", description = "The same from a file, or - for stdin.")
    @Nullable
    String paramsFile;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Lower a limit, such as query_memory_bytes.")
    Map<String, String> settings = new HashMap<>();

    final Statement statement() throws IOException {
        refuseIf(params != null && paramsFile != null, "give --params or --params-file, not both");
        return new Statement(compiling(source.read()).text(), name, parameters(), Settings.of(settings));
    }

    private Map<String, @Nullable Object> parameters() throws IOException {
        if (paramsFile != null) {
            return Json.parseObject(InputFiles.bytes(paramsFile), InputFiles.name(paramsFile));
        }
        return Json.parseObject((params == null ? "{}" : params).getBytes(UTF_8), "--params");
    }
}
