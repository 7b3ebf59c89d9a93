package omnigraph.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import omnigraph.cluster.Serving.Blocked;
import omnigraph.cluster.Serving.Member;
import omnigraph.cluster.Serving.Ready;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Gate;
import omnigraph.storage.Root;
import omnigraph.storage.store.Concurrently;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a cluster's graphs open for a server, and follows the deployments of every process. At rest that costs one
 * listing of the ledger for each poll, however many graphs there are.
 */
public final class Fleet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);

    /** How many graphs are opened, or put under a new release, at once. */
    private static final int WORKERS = 8;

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

    private final Cluster stored;
    private final GraphOptions options;
    private final Terms terms;
    private final Cadence cadence;
    private final ScheduledExecutorService follower = Executors.newSingleThreadScheduledExecutor(threads("follower"));
    private final ExecutorService deployer = Executors.newSingleThreadExecutor(threads("deployer"));
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS, threads("opener"));
    private final SharedRun readings = new SharedRun(follower, this::readLedger);
    private final Map<String, FleetGraph> graphs = new ConcurrentHashMap<>();
    private final ClusterGate gate;

    private Consumer<Serving> listener = _ -> {};
    private volatile Ledger ledger = Ledger.empty();
    private volatile Serving serving = new Serving(0, 0, Gate.CLOSED, new TreeMap<>(), 0);
    private volatile long trustedUntilNanos = System.nanoTime();
    private volatile @Nullable String complaint;

    private Fleet(Cluster stored, GraphOptions options, Terms terms) {
        this.stored = stored;
        this.options = options;
        this.terms = terms;
        cadence = Cadence.of(stored.root);
        gate = new ClusterGate(stored.store);
    }

    /**
     * Returns once each graph is ready or blocked. Fails without a ledger, with a bad cluster policy, or if there are
     * graphs and none can be served.
     */
    public static Fleet open(Root root, GraphOptions options, Terms terms) {
        Cluster stored = Cluster.at(root);
        if (stored.ownPolicy() != null) {
            terms.checkMayHavePolicy("the cluster");
        }
        var fleet = new Fleet(stored, options, terms);
        try {
            fleet.checkWorthServing(fleet.refresh());
        } catch (RuntimeException failure) {
            fleet.close();
            throw failure;
        }
        long millis = fleet.cadence.poll().toMillis();
        var _ = fleet.follower.scheduleWithFixedDelay(fleet::poll, millis, millis, TimeUnit.MILLISECONDS);
        return fleet;
    }

    /** Never blocks. */
    public Serving serving() {
        return serving;
    }

    /**
     * Whether a request for this graph can go ahead without {@link #catchUp(String)}: the ledger was read so lately that
     * the graph cannot have been deleted since, and what it said has been followed. Never blocks.
     */
    public boolean isAbreast(String id) {
        if (!isTrusted()) {
            return false;
        }
        FleetGraph graph = graphs.get(id);
        return graph == null || !graph.isBehindTheLedger();
    }

    /** Whether the ledger has been out of reach for so long that no request is served. */
    public boolean isCutOff() {
        return complaint != null && !isTrusted();
    }

    /** Tells the one listener what is served now, and again at each change. */
    public synchronized void follow(Consumer<Serving> newListener) {
        listener = newListener;
        listener.accept(serving);
    }

    /** It works through the handles that are open, one of which may be its graph's single writer. */
    public Cluster cluster() {
        return new Cluster(stored.root, options, id -> {
            FleetGraph graph = graphs.get(id);
            return graph == null ? null : graph.opened();
        });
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

    /** Completes once every deployment that has ended by now is served. Callers who wait together share one reading. */
    public CompletableFuture<?> catchUp() {
        return readings.next()
                .thenCompose(_ -> CompletableFuture.allOf(
                        graphs.values().stream().map(FleetGraph::settled).toArray(CompletableFuture<?>[]::new)));
    }

    /** The same for one graph, which need not exist. It waits for no other. */
    public CompletableFuture<?> catchUp(String id) {
        FleetGraph known = graphs.get(id);
        if (known != null && known.member() instanceof Ready && isTrusted()) {
            return known.catchUp();
        }
        return readings.next().thenCompose(_ -> {
            FleetGraph graph = graphs.get(id);
            return graph == null ? CompletableFuture.allOf() : CompletableFuture.allOf(graph.settled());
        });
    }

    /** Waits for {@link #catchUp()}. */
    public Serving refresh() {
        var _ = Concurrently.await(catchUp());
        return serving;
    }

    /** Waits for a deployment that is running. */
    @Override
    public void close() {
        deployer.close();
        follower.close();
        graphs.values().stream().map(FleetGraph::retire).toList().forEach(CompletableFuture::join);
        graphs.clear();
        workers.close();
    }

    private boolean isTrusted() {
        return System.nanoTime() - trustedUntilNanos < 0;
    }

    private void poll() {
        var _ = readings.next();
    }

    private void readLedger() {
        long began = System.nanoTime();
        Ledger newest = newestLedger();
        boolean moved = newest.revision() != ledger.revision();
        if (gate.follow(newest.clusterPolicy()) || moved) {
            ledger = newest;
            List<FleetGraph> removed = moved ? enrol(newest) : List.of();
            publish();
            removed.forEach(graph -> {
                var _ = graph.retire();
            });
        }
        trustedUntilNanos = began + cadence.trust().toNanos();
        graphs.values().forEach(FleetGraph::tend);
    }

    private Ledger newestLedger() {
        try {
            Ledger newest = stored.ledgerSince(ledger);
            complaint = null;
            return newest;
        } catch (GraphException e) {
            if (!e.getMessage().equals(complaint)) {
                LOG.error("The cluster's ledger cannot be followed: {}", e.getMessage());
            }
            complaint = e.getMessage();
            // Nothing can be deployed over a damaged ledger, so what is served stays right.
            if (e.code() == ErrorCode.CORRUPT && ledger.revision() > 0) {
                return ledger;
            }
            throw new GraphException(
                    ErrorCode.UNAVAILABLE, "the cluster's ledger cannot be read: " + e.getMessage(), e);
        }
    }

    /** Makes the graphs those of this revision, and gives the ones that have gone. */
    private List<FleetGraph> enrol(Ledger newest) {
        Map<String, String> releases = newest.servedGraphs();
        List<FleetGraph> removed = new ArrayList<>();
        graphs.forEach((id, graph) -> {
            if (!releases.containsKey(id) || !graph.birth.equals(newest.birthOf(id))) {
                removed.add(graphs.remove(id));
            }
        });
        var setting = new FleetGraph.Setting(stored, terms, workers, this::publish);
        GraphOptions shared = options.withCacheBytes(options.cacheBytes() / Math.max(1, releases.size()));
        releases.forEach((id, release) -> graphs.computeIfAbsent(
                        id, _ -> new FleetGraph(id, newest.birthOf(id), release, shared, setting))
                .record(release));
        return removed;
    }

    private synchronized void publish() {
        SortedMap<String, Member> members = new TreeMap<>();
        int loading = 0;
        for (Map.Entry<String, FleetGraph> graph : graphs.entrySet()) {
            Member member = graph.getValue().member();
            if (member == null) {
                loading++;
            } else {
                members.put(graph.getKey(), member);
            }
        }
        serving = new Serving(ledger.revision(), ledger.resultRevision(), gate.current(), members, loading);
        listener.accept(serving);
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

    private static ThreadFactory threads(String job) {
        return Thread.ofPlatform().name("cluster-" + job + "-", 1).daemon().factory();
    }
}
