package omnigraph.cli.command;

import omnigraph.cli.output.Console;
import picocli.CommandLine.Option;

/** A command that ends with a result, which it can give as JSON. */
abstract class ReportingCommand extends Subcommand {
    @Option(names = "--json", order = 100, description = "Print the result, or the error, as the HTTP API would.")
    boolean json;

    @Option(names = "--quiet", order = 101, description = "Print nothing on stderr but errors.")
    boolean quiet;

    @Override
    Console console() {
        return new Console(json, quiet);
    }
}
