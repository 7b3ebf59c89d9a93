package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;

import java.time.Duration;
import java.util.function.Supplier;
import omnigraph.admission.Deadline;
import omnigraph.async.wire.Wire;

/** {@code /healthz} and {@code /readyz}. They need no credential and no permit, so they answer under any load. */
final class Probes {
    private static final Duration LONGEST_POLL_INTERVAL = Duration.ofMinutes(1);

    private final Wire health = Release.health();
    private final Supplier<Readiness> readiness;

    private volatile Deadline watchedUntil = Deadline.after(Duration.ofNanos(-1));

    Probes(Supplier<Readiness> readiness) {
        this.readiness = readiness;
    }

    Routes routes() {
        return new Routes()
                .add(GET, "/healthz", this::health)
                .add(HEAD, "/healthz", this::health)
                .add(GET, "/readyz", this::ready)
                .add(HEAD, "/readyz", this::ready);
    }

    /** Whether something has lately asked for readiness, and so would notice it fail. */
    boolean isWatched() {
        return !watchedUntil.hasPassed();
    }

    private void health(Exchange exchange) {
        exchange.json(health);
    }

    private void ready(Exchange exchange) {
        watchedUntil = Deadline.after(LONGEST_POLL_INTERVAL);
        Readiness now = readiness.get();
        exchange.response().setStatusCode(now.isReady() ? 200 : 503);
        exchange.json(now);
    }
}
