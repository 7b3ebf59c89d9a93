package omnigraph.cli.command;

import java.util.List;
import omnigraph.async.wire.Problem;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.compiler.error.GraphException;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reports a command line that cannot be run. */
public final class UsageErrors implements IParameterExceptionHandler {
    private static final int EXIT_CODE = 64;

    @Override
    public int handleParseException(ParameterException failure, String[] args) {
        CommandLine command = failure.getCommandLine();
        if (args.length == 0) {
            command.usage(System.err);
            return EXIT_CODE;
        }
        String message = String.valueOf(failure.getMessage()).replaceFirst("^Error: ", "");
        new Console(List.of(args).contains("--json"), false)
                .failure(Body.of(Problem.of(GraphException.invalidInput(message))));
        UnmatchedArgumentException.printSuggestions(failure, System.err);
        System.err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return EXIT_CODE;
    }
}
