package omnigraph.dataplane;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import omnigraph.admission.Deadline;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.Traffic;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether the object store answers. It judges by the server's own requests, and makes one whenever there are none,
 * since a replica that is out of its balancer would otherwise never learn that the store is back.
 */
final class StoreWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);
    private static final Duration PERIOD = Duration.ofMillis(500);

    private final Root.Cloud root;
    private final Duration patience;

    /** Two threads, because a probe may hang for as long as the outage lasts. */
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().name("omnigraph-store-watch").daemon().factory());

    private volatile @Nullable Deadline probeDue;
    private boolean wasReachable = true;

    StoreWatch(Root.Cloud root, Duration patience) {
        this.root = root;
        this.patience = patience;
    }

    void start() {
        long period = PERIOD.toMillis();
        var _ = timer.scheduleWithFixedDelay(this::probeIfIdle, period, period, TimeUnit.MILLISECONDS);
        var _ = timer.scheduleWithFixedDelay(this::logChange, period, period, TimeUnit.MILLISECONDS);
    }

    Traffic traffic() {
        return root.bucket().traffic();
    }

    /** False once requests have failed for the whole patience, or a probe has hung for it while none ended. */
    boolean isReachable() {
        Traffic.Health health = traffic().health();
        Deadline due = probeDue;
        boolean hangs = due != null && due.hasPassed() && health.idleFor().compareTo(patience) >= 0;
        return !hangs && health.failingFor().compareTo(patience) < 0;
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private void probeIfIdle() {
        if (traffic().health().idleFor().compareTo(PERIOD) >= 0) {
            probeDue = Deadline.after(patience);
            try {
                var _ = root.objects().size("__probe");
            } catch (RuntimeException e) {
                LOG.debug("A probe of the store failed: {}", e.getMessage());
            } finally {
                probeDue = null;
            }
        }
    }

    private void logChange() {
        boolean reachable = isReachable();
        if (reachable && !wasReachable) {
            LOG.info("{} answers again", root);
        } else if (!reachable && wasReachable) {
            LOG.error("{} has not answered for {} s, so this server is not ready", root, patience.toSeconds());
        }
        wasReachable = reachable;
    }
}
