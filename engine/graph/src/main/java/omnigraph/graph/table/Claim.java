package omnigraph.graph.table;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.ObjectStore;
import org.slf4j.LoggerFactory;

/**
 * Tells other processes that this one is building an index, so that they wait for it rather than do the same. It only
 * saves work: two builders store equally good indexes. So wrong clocks, and a store that refuses it, do no harm.
 */
final class Claim implements AutoCloseable {
    private static final Duration RENEWAL = Duration.ofSeconds(2);
    private static final Duration EXPIRY = Duration.ofSeconds(12);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int BYTES = 2 * Long.BYTES;

    private final ObjectStore objects;
    private final String key;
    private final Runnable checkWanted;
    private long renewedAt;

    private Claim(ObjectStore objects, String key, Runnable checkWanted) {
        this.objects = objects;
        this.key = key;
        this.checkWanted = checkWanted;
    }

    /** Waits while another process keeps its claim on the index. */
    static Claim take(ObjectStore objects, String indexKey, Runnable checkWanted) {
        Claim claim = new Claim(objects, indexKey + ".claim", checkWanted);
        while (!claim.tolerating(claim::tryTake)) {
            checkWanted.run();
            LockSupport.parkNanos(POLL.toNanos());
        }
        return claim;
    }

    /** For the builder to call as it goes. */
    void keep() {
        checkWanted.run();
        if (System.currentTimeMillis() - renewedAt > RENEWAL.toMillis()) {
            var _ = tolerating(this::renew);
        }
    }

    @Override
    public void close() {
        var _ = tolerating(() -> {
            objects.delete(key);
            return true;
        });
    }

    private boolean tryTake() {
        byte[] rival = objects.get(key);
        if (rival == null) {
            return objects.putIfAbsent(key, stamp());
        }
        boolean isKept = rival.length == BYTES
                && Math.abs(System.currentTimeMillis() - ByteBuffer.wrap(rival).getLong()) < EXPIRY.toMillis();
        return !isKept && renew();
    }

    private boolean renew() {
        objects.replace(key, stamp());
        return true;
    }

    private byte[] stamp() {
        renewedAt = System.currentTimeMillis();
        return ByteBuffer.allocate(BYTES)
                .putLong(renewedAt)
                .putLong(ThreadLocalRandom.current().nextLong())
                .array();
    }

    private boolean tolerating(BooleanSupplier request) {
        try {
            return request.getAsBoolean();
        } catch (GraphException failure) {
            LoggerFactory.getLogger(Claim.class).debug("Going on without {}", key, failure);
            return true;
        }
    }
}
