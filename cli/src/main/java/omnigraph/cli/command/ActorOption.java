package omnigraph.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who a write is by. */
final class ActorOption {
    @Option(names = "--as", paramLabel = "ACTOR", description = "The actor that the commit names.")
    @Nullable
    String name;
}
