package omnigraph.cli.command;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import omnigraph.async.wire.Settings;
import omnigraph.async.wire.Statement;
import omnigraph.async.wire.Target;
import omnigraph.cli.client.StoredCall;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options with which {@code query} and {@code mutate} say what to run, and where. */
@SuppressWarnings("NullAway.Init")
abstract class StatementCommand extends ReportingCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "Which query, if the text holds several. Without a text, a stored query.")
    @Nullable
    String name;

    @Mixin
    TargetOption target;

    @ArgGroup
    @Nullable
    SourceOptions source;

    @Mixin
    ParameterOptions parameters;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Lower a limit, such as query_memory_bytes.")
    Map<String, String> settings = new HashMap<>();

    final Statement statement(SourceOptions given) throws IOException {
        refuseIf("-".equals(given.file) && "-".equals(parameters.file), "only one file can be stdin");
        Map<String, @Nullable Object> values = parameters.read();
        return new Statement(compiling(given.read()).text(), name, values, Settings.of(settings));
    }

    final StoredCall storedCall(Target where) throws IOException {
        if (name == null) {
            throw new Misuse("give --query FILE, -e GQ, or the NAME of a stored query");
        }
        refuseIf(!settings.isEmpty(), "--set does not apply to a stored query");
        return new StoredCall(name, parameters.read(), where);
    }
}
