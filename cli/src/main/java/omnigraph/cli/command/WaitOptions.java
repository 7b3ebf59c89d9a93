package omnigraph.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.output.Body;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether, and how long, to wait for work that goes on without this command. */
final class WaitOptions {
    static final List<String> NAMES = List.of("--wait", "--no-wait", "--timeout");
    static final int EXPIRED = 5;

    private static final long DEFAULT_SECONDS = 300, MAX_SECONDS = 3600;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20), LONGEST_PAUSE = Duration.ofSeconds(1);

    @Option(names = "--wait", description = "Wait until the work has ended. The default, except for `cluster status`.")
    boolean wait;

    @Option(names = "--no-wait", description = "Return once the server has accepted the work.")
    boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop waiting then, and exit with 5; the work goes on. Default: 300, at most 3600.")
    @Nullable
    Long seconds;

    /** Call it before the work is begun, since it also checks the options. */
    boolean isWanted(boolean byDefault) {
        if (wait && noWait) {
            throw new Misuse("give --wait or --no-wait, not both");
        }
        boolean wanted = wait || (byDefault && !noWait);
        if (seconds != null && (!wanted || seconds < 1 || seconds > MAX_SECONDS)) {
            throw new Misuse(wanted ? "--timeout is from 1 to 3600 seconds" : "--timeout goes with --wait");
        }
        return wanted;
    }

    Duration timeout() {
        return Duration.ofSeconds(requireNonNullElse(seconds, DEFAULT_SECONDS));
    }

    /**
     * Gives the last state that was seen. {@code look} is told how long it may take. A look that fails in passing, as
     * while a replica restarts, is no news.
     */
    Body until(Predicate<Body> hasEnded, Body first, Function<Duration, Body> look) throws InterruptedException {
        long deadline = System.nanoTime() + timeout().toNanos();
        Body latest = first;
        for (long pause = FIRST_PAUSE.toNanos();
                !hasEnded.test(latest);
                pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                break;
            }
            Thread.sleep(Duration.ofNanos(Math.min(pause, left)));
            try {
                latest = look.apply(Duration.ofNanos(left).plus(LONGEST_PAUSE));
            } catch (GraphException | Refusal e) {
                if (!Failure.of(e).isPassing()) {
                    throw new GraphException(
                            ErrorCode.COMMIT_UNKNOWN, "the work goes on, but cannot be followed: " + e.getMessage(), e);
                }
            }
        }
        return latest;
    }
}
