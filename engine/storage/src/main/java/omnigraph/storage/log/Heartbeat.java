package omnigraph.storage.log;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;

/**
 * Shows that the writer of fenced entries is still there. It goes by wall clocks, which can at worst end a fence early or
 * late: the log stays in order regardless.
 */
final class Heartbeat {
    private static final Format FORMAT = new Format("OGHB");

    private final ObjectStore store;
    private final UUID self;
    private final Duration life;
    private volatile boolean started;

    Heartbeat(ObjectStore store, UUID self, Duration life) {
        this.store = store;
        this.self = self;
        this.life = life;
    }

    boolean isStarted() {
        return started;
    }

    synchronized void start() {
        if (!started) {
            beat();
            started = true;
        }
    }

    synchronized void renew() {
        if (started) {
            beat();
        }
    }

    synchronized void stop() {
        if (started) {
            started = false;
            store.delete(key(self));
        }
    }

    boolean isAlive(UUID writer) {
        byte[] until = store.get(key(writer));
        return until != null && FORMAT.unwrap(until, key(writer)).getLong() > System.currentTimeMillis();
    }

    private void beat() {
        long until = System.currentTimeMillis() + life.toMillis();
        store.replace(
                key(self),
                FORMAT.wrap(ByteBuffer.allocate(Long.BYTES).putLong(until).array()));
    }

    private static String key(UUID writer) {
        return Slots.FOLDER + "holders/" + writer;
    }
}
