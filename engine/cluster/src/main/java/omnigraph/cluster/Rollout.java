package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A deployment that holds the cluster's lock, and has yet to change anything. */
public final class Rollout {
    /** A lock that is not renewed for this long is taken to be a dead holder's. */
    private static final Duration LEASE = Duration.ofSeconds(60);

    private static final Logger LOG = LoggerFactory.getLogger(Rollout.class);

    private final ClusterStore store;
    private final GraphFolders graphs;
    private final Config config;
    private final Plan plan;
    private final Cluster.Order order;
    private final String lockId;

    /** From then on every server has seen this deployment, or serves nothing until it has. */
    private final long seenAtNanos;

    private Ledger held;

    Rollout(Cluster cluster, Config config, Plan plan, Cluster.Order order, Ledger held) {
        this.store = cluster.store;
        this.graphs = cluster.graphs;
        this.lockId = requireNonNull(held.lockId());
        this.seenAtNanos = System.nanoTime() + Cadence.of(cluster.root).trust().toNanos();
        this.config = config;
        this.plan = plan;
        this.order = order;
        this.held = held;
    }

    static Ledger.Lock lease(String lockId) {
        return new Ledger.Lock(lockId, System.currentTimeMillis() + LEASE.toMillis());
    }

    /** Changes one graph after another, deletions last. One that fails is left as it was, and does not stop the rest. */
    public Receipt run() {
        Map<String, String> failures = new HashMap<>();
        long period = LEASE.toMillis() / 3;
        try (var heartbeat = Executors.newSingleThreadScheduledExecutor()) {
            var _ = heartbeat.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
            for (String id : changedGraphs()) {
                checkHeld();
                try {
                    change(id);
                } catch (GraphException e) {
                    LOG.warn("The deployment did not change graph '{}': {}", id, e.getMessage());
                    failures.put(id, e.getMessage());
                }
            }
        }
        return end(failures);
    }

    private List<String> changedGraphs() {
        return plan.changes().stream()
                .map(change -> Release.graphOf(change.resource()))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.comparing(id -> !config.releases.containsKey(id)))
                .toList();
    }

    private void change(String id) {
        Release release = config.releases.get(id);
        if (release == null) {
            Uninterruptibles.sleepUninterruptibly(seenAtNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            checkHeld();
            graphs.delete(id, this::checkHeld);
            return;
        }
        String schema = config.source(release.schema());
        if (!graphs.exists(id) && !ledger().graphs().containsKey(id)) {
            graphs.create(id, schema);
        }
        graphs.with(id, graph -> {
            String replaced = graph.releases().active();
            // Checked after that is read, so that a holder that stalls here cannot undo its successor's work.
            checkHeld();
            graph.releases().activate(order.actor(), replaced, release.digest(), schema, order.dataLoss());
            return release;
        });
    }

    private synchronized Ledger ledger() {
        return held;
    }

    /** A failure is only logged, since throwing it would cancel every later renewal. */
    synchronized void renew() {
        try {
            checkHeld();
            store.advance(held.withLock(lease(lockId)));
        } catch (GraphException e) {
            LOG.warn("The cluster's lock was not renewed: {}", e.getMessage());
        }
    }

    /** By the lock's id, since a renewal whose answer was lost may have made a revision. */
    private synchronized void checkHeld() {
        Ledger newest = store.latest(held);
        if (newest == null || !lockId.equals(newest.lockId())) {
            throw lockLost();
        }
        held = newest;
    }

    private synchronized Receipt end(Map<String, String> failures) {
        Ledger ended;
        do {
            checkHeld();
            ended = Settlement.of(held, graphs, failures);
        } while (!store.advance(ended));
        return ended.find(requireNonNull(held.outstanding()).id());
    }

    private static GraphException lockLost() {
        return new GraphException(
                        ErrorCode.WRITE_CONFLICT, "it lost the cluster's lock; see `cluster status`, and apply again")
                .after("the deployment began");
    }
}
