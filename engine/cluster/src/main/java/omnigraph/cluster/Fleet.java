package omnigraph.cluster;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import omnigraph.cluster.Serving.Blocked;
import omnigraph.cluster.Serving.Member;
import omnigraph.cluster.Serving.Ready;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a cluster's graphs open for a server, and reopens each when a deployment by any process has changed it. */
public final class Fleet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
    private static final int POLL_MILLIS = 100;
    private static final Duration RETRY_BLOCKED = Duration.ofSeconds(5);

    /**
     * What the server insists on.
     *
     * @param unauthenticated whether the server has no actors, so that it could not enforce a policy
     * @param requireAllGraphs whether a blocked graph stops the start
     * @param strictQueries whether a broken stored query blocks its whole graph
     */
    public record Terms(boolean unauthenticated, boolean requireAllGraphs, boolean strictQueries) {
        void checkMayHavePolicy(String owner) {
            if (unauthenticated) {
                throw GraphException.invalidInput(owner
                        + " has a policy, but without bearer tokens there are no actors to apply it to; set tokens");
            }
        }
    }

    private final Root root;
    private final Cluster stored;
    private final GraphOptions options;
    private final Terms terms;
    private final ScheduledExecutorService follower = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("cluster-follower").daemon().factory());
    private final ExecutorService deployer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("cluster-deployer").daemon().factory());

    private Ledger ledger;
    private Consumer<Serving> listener = _ -> {};
    private boolean closed;
    private long lastRetryNanos = System.nanoTime();
    private @Nullable String lastComplaint;
    private volatile Serving serving = new Serving(0, -1, Gate.CLOSED, new TreeMap<>());

    private Fleet(Root root, GraphOptions options, Terms terms) {
        this.root = root;
        this.stored = Cluster.at(root);
        this.options = options;
        this.terms = terms;
        ledger = stored.ledger();
        if (stored.store.policy(ledger.clusterPolicy()) != null) {
            terms.checkMayHavePolicy("the cluster");
        }
    }

    /** Fails without a ledger, with a bad cluster policy, or if there are graphs and none can be served. */
    public static Fleet open(Root root, GraphOptions options, Terms terms) {
        var fleet = new Fleet(root, options, terms);
        try {
            fleet.checkWorthServing(fleet.refresh());
        } catch (RuntimeException failure) {
            fleet.close();
            throw failure;
        }
        var _ = fleet.follower.scheduleWithFixedDelay(fleet::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        return fleet;
    }

    /** Never blocks. */
    public Serving serving() {
        return serving;
    }

    /** Tells the one listener what is served now, and again before the handles that a change replaces are closed. */
    public synchronized void follow(Consumer<Serving> newListener) {
        listener = newListener;
        listener.accept(serving);
    }

    /** It works through the handles that are open, one of which may be its graph's single writer. */
    public Cluster cluster() {
        return new Cluster(root, options, id -> serving.graphs().get(id) instanceof Ready ready ? ready.graph() : null);
    }

    /** Runs it in the background. */
    public void roll(Rollout rollout) {
        deployer.execute(() -> {
            try {
                rollout.run();
            } catch (RuntimeException e) {
                LOG.error("A deployment stopped; the next one settles it once its lock has expired", e);
            }
            poll();
        });
    }

    /** Catches up with every deployment that has taken effect. */
    public synchronized Serving refresh() {
        if (closed) {
            return serving;
        }
        Serving before = serving;
        SortedMap<String, Member> members = new TreeMap<>(before.graphs());
        Ledger newest = ledger;
        // Each revision is seen, since a graph may have been deleted and another created under its id.
        for (Ledger next = stored.store.after(newest); next != null; next = stored.store.after(newest)) {
            newest = next;
            members.keySet().retainAll(next.graphs().keySet());
        }
        boolean deployed = newest.resultRevision() != before.resultRevision();
        boolean retry = deployed || System.nanoTime() - lastRetryNanos > RETRY_BLOCKED.toNanos();
        if (retry) {
            lastRetryNanos = System.nanoTime();
        }
        members.values().removeIf(member -> member instanceof Ready ready ? isOutdated(ready.graph()) : retry);
        if (newest.revision() == before.revision()
                && members.size() == before.graphs().size()) {
            return before;
        }
        Map<String, String> graphs = newest.graphs();
        GraphOptions shared = options.withCacheBytes(options.cacheBytes() / Math.max(1, graphs.size()));
        graphs.forEach((id, release) -> members.computeIfAbsent(id, _ -> openGraph(id, release, shared)));
        ledger = newest;
        serving = new Serving(
                newest.revision(), newest.resultRevision(), deployed ? clusterGate() : before.gate(), members);
        listener.accept(serving);
        Sets.difference(before.graphs().entrySet(), members.entrySet())
                .forEach(replaced -> retire(replaced.getValue()));
        return serving;
    }

    /** Waits for a deployment that is running. */
    @Override
    public void close() {
        deployer.close();
        follower.close();
        synchronized (this) {
            closed = true;
            serving.graphs().values().forEach(Fleet::retire);
        }
    }

    private synchronized void poll() {
        try {
            refresh();
            lastComplaint = null;
        } catch (RuntimeException e) {
            if (!e.toString().equals(lastComplaint)) {
                LOG.error("The cluster's ledger cannot be followed", e);
            }
            lastComplaint = e.toString();
        }
    }

    private Member openGraph(String id, String release, GraphOptions shared) {
        Member member = Opening.of(stored, id, release, shared, terms);
        switch (member) {
            case Blocked blocked -> {
                if (!(serving.graphs().get(id) instanceof Blocked earlier
                        && earlier.reason().equals(blocked.reason()))) {
                    LOG.error("Graph '{}' is blocked: {}", id, blocked.reason());
                }
            }
            case Ready ready ->
                ready.queries()
                        .broken()
                        .forEach((name, reason) ->
                                LOG.error("The stored query '{}' of graph '{}' is unavailable: {}", name, id, reason));
        }
        return member;
    }

    private Gate clusterGate() {
        try {
            Policy policy = stored.store.policy(ledger.clusterPolicy());
            return policy == null ? Gate.CLOSED : policy.gate("root");
        } catch (GraphException e) {
            LOG.error("The cluster's policy cannot be read, so it grants nothing: {}", e.getMessage());
            return Gate.CLOSED;
        }
    }

    private void checkWorthServing(Serving first) {
        List<String> reasons = new ArrayList<>();
        first.graphs().forEach((id, member) -> {
            if (member.policy() != null) {
                terms.checkMayHavePolicy("the graph '" + id + "'");
            }
            if (member instanceof Blocked blocked) {
                reasons.add("the graph '%s' is blocked: %s".formatted(id, blocked.reason()));
            }
        });
        if (!reasons.isEmpty()
                && (terms.requireAllGraphs || reasons.size() == first.graphs().size())) {
            throw GraphException.invalidInput(String.join("; ", reasons));
        }
    }

    /** One whose log cannot be read is opened again, which blocks it if the fault lasts. */
    private static boolean isOutdated(Graph graph) {
        try {
            return !Objects.equals(graph.options().release(), graph.releases().active());
        } catch (GraphException _) {
            return true;
        }
    }

    private static void retire(Member member) {
        if (member instanceof Ready ready) {
            try {
                ready.graph().close();
            } catch (GraphException e) {
                LOG.warn("A graph did not close cleanly: {}", e.getMessage());
            }
        }
    }
}
