package omnigraph.cli.command;

import java.io.IOException;
import java.util.concurrent.Callable;
import omnigraph.async.wire.Problem;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.log.LogProvider;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.SourceText;
import omnigraph.cli.output.StandardOutput.ReaderLeftException;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Turns whatever a command throws into its message and exit code. */
@Command(footerHeading = "%nExamples:%n", sortOptions = false, abbreviateSynopsis = true)
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    private @Nullable SourceText compiled;

    /** Returns the exit code. */
    abstract int run(Console console) throws IOException, InterruptedException;

    Console console() {
        return new Console(false, false);
    }

    final void refuseIf(boolean misused, String advice) {
        if (misused) {
            throw new ParameterException(spec.commandLine(), advice);
        }
    }

    /** From now on, a diagnostic points into this text. */
    final SourceText compiling(SourceText source) {
        compiled = source;
        return source;
    }

    @Override
    public final Integer call() throws InterruptedException {
        Console console = console();
        try {
            LogProvider.checkSettings();
            return run(console);
        } catch (ReaderLeftException e) {
            return ExitCode.OK;
        } catch (ParameterException usage) {
            throw usage;
        } catch (Misuse usage) {
            throw new ParameterException(spec.commandLine(), usage.getMessage());
        } catch (IOException e) {
            return report(console, new GraphException(ErrorCode.STORAGE_FAILED, InputFiles.describe(e), e));
        } catch (RuntimeException e) {
            return report(console, e);
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace")
    private int report(Console console, RuntimeException thrown) {
        Failure failure = Failure.of(thrown);
        Body error = failure.body();
        if (compiled != null && error.has("diagnostic")) {
            console.failure(error, compiled.explain("error", error.object("diagnostic")));
        } else {
            console.failure(error);
        }
        if (!(thrown instanceof Refusal) && Problem.of(thrown).code() == ErrorCode.INTERNAL) {
            thrown.printStackTrace();
        }
        return failure.exitCode();
    }
}
