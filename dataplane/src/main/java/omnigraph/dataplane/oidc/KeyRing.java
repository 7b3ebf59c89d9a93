package omnigraph.dataplane.oidc;

import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.error.GraphException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The issuer's current keys. A fetch that fails leaves the last ones in use. */
final class KeyRing implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeyRing.class);

    private final Vertx vertx;
    private final Limits limits;
    private final KeySource source;
    private final ScheduledExecutorService fetcher = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("omnigraph-keys").daemon().factory());

    private volatile List<SigningKey> keys = List.of();
    private volatile boolean stale = true;
    private CompletableFuture<Void> asked = CompletableFuture.completedFuture(null);
    private Deadline askAgain = Deadline.after(Duration.ZERO);

    KeyRing(Vertx vertx, Issuer issuer, Limits limits) {
        this.vertx = vertx;
        this.limits = limits;
        source = new KeySource(issuer, limits.duration(Limit.OIDC_FETCH_TIMEOUT_SECONDS));
    }

    /** Blocks for the first fetch. A wrong answer is a mistake in the settings, and is thrown; an outage is not. */
    @SuppressWarnings("FutureReturnValueIgnored") // A refresh logs its own failure.
    void start() {
        load();
        if (!stale && keys.isEmpty()) {
            throw GraphException.invalidInput("the issuer's key set holds no RSA, EC or Ed25519 key for signatures");
        }
        long period = limits.get(Limit.OIDC_REFRESH_SECONDS);
        fetcher.scheduleWithFixedDelay(this::refresh, period, period, TimeUnit.SECONDS);
    }

    List<SigningKey> keys() {
        return keys;
    }

    /** Whether the last fetch failed, so that a key that is missing here may yet be the issuer's. */
    boolean isStale() {
        return stale;
    }

    /** Fetches now, unless a token has just caused that: callers then share its fetch, running or done. */
    synchronized CompletableFuture<Void> askForNewKeys() {
        if (asked.isDone() && askAgain.hasPassed()) {
            askAgain = Deadline.after(limits.duration(Limit.OIDC_REFETCH_SECONDS));
            asked = CompletableFuture.runAsync(this::refresh, fetcher);
        }
        return asked.copy();
    }

    @Override
    public void close() {
        fetcher.shutdownNow();
        source.close();
    }

    private void refresh() {
        try {
            load();
        } catch (RuntimeException wrongAnswer) {
            keepKeys(wrongAnswer);
        }
    }

    private void load() {
        try {
            List<SigningKey> old = keys;
            List<SigningKey> fresh = source.fetch().stream()
                    .flatMap(key -> reuseOrRead(key).stream())
                    .toList();
            keys = fresh;
            stale = false;
            old.stream().filter(key -> !fresh.contains(key)).forEach(SigningKey::withdraw);
        } catch (IOException outage) {
            keepKeys(outage);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    /** A key that stays the same object keeps its verified tokens. */
    private Optional<SigningKey> reuseOrRead(JsonObject published) {
        try {
            return keys.stream()
                    .filter(key -> key.published().equals(published))
                    .findAny()
                    .or(() -> SigningKey.of(vertx, published));
        } catch (RuntimeException malformed) {
            LOG.warn("The issuer's key '{}' cannot be read: {}", published.getValue("kid"), malformed.toString());
            return Optional.empty();
        }
    }

    private void keepKeys(Exception failure) {
        stale = true;
        LOG.warn(
                "The issuer's keys were not fetched, so the {} known stay in use: {}",
                keys.size(),
                failure.getMessage());
    }
}
