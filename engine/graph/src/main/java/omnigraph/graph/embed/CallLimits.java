package omnigraph.graph.embed;

import java.time.Duration;
import omnigraph.compiler.error.GraphException;

/**
 * How a provider is called.
 *
 * @param deadline for one batch: its wait for a turn, and all its attempts
 * @param timeout for one attempt, up to the last byte of its answer
 * @param backoff the pause after the first failed attempt, which then doubles
 * @param concurrency how many calls may be open for queries, and as many for documents
 * @param waiting how many queries may wait for vectors, and as many mutations
 */
public record CallLimits(
        Duration deadline, Duration timeout, int attempts, Duration backoff, int concurrency, int waiting) {
    public static final CallLimits DEFAULTS =
            new CallLimits(Duration.ofSeconds(60), Duration.ofSeconds(30), 4, Duration.ofMillis(200), 16, 256);

    public CallLimits {
        if (!deadline.isPositive()
                || !timeout.isPositive()
                || !backoff.isPositive()
                || attempts < 1
                || concurrency < 1
                || waiting < 1) {
            throw GraphException.invalidInput("each limit of an embedding provider must be above zero");
        }
    }
}
