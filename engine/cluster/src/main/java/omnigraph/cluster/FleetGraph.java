package omnigraph.cluster;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import omnigraph.cluster.Serving.Blocked;
import omnigraph.cluster.Serving.Member;
import omnigraph.cluster.Serving.Ready;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One graph of a fleet. It is opened once, and then put under each release that its log names, with its caches warm. */
final class FleetGraph {
    private static final Logger LOG = LoggerFactory.getLogger(FleetGraph.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(250), LONGEST_RETRY = Duration.ofSeconds(5);

    /** What the graphs of a fleet share. {@code changed} is run whenever one has become another {@link Member}. */
    record Setting(Cluster cluster, Fleet.Terms terms, Executor workers, Runnable changed) {}

    /** The deployment that added it, by which it is told from a later graph with the same id. */
    final String birth;

    private final String id;
    private final Setting setting;
    private final GraphOptions options;
    private final SharedRun updates;

    /** Counts the signs that the log names another release. Those up to {@link #answered} have been looked into. */
    private final AtomicLong doubts = new AtomicLong(1);

    private final AtomicBoolean isAskedToProbe = new AtomicBoolean();
    private volatile long answered;
    private volatile String recorded;
    private volatile @Nullable Member member;
    private volatile long retryAtNanos;
    private volatile boolean retired;
    private volatile @Nullable Graph opened;
    private long retryNanos = FIRST_RETRY.toNanos();

    FleetGraph(String id, String birth, String recorded, GraphOptions options, Setting setting) {
        this.id = id;
        this.birth = birth;
        this.recorded = recorded;
        this.options = options;
        this.setting = setting;
        updates = new SharedRun(setting.workers, this::update);
    }

    /** Null until the first attempt to open it has ended. */
    @Nullable
    Member member() {
        return member;
    }

    /** Under no release. A blocked graph may have one too. */
    @Nullable
    Graph opened() {
        return opened;
    }

    /** Takes note of its release in a new revision of the ledger. */
    void record(String release) {
        recorded = release;
        if (!(member instanceof Ready ready && isWhole(ready) && release.equals(releaseOf(ready)))) {
            doubts.incrementAndGet();
        }
    }

    boolean isBehindTheLedger() {
        return answered != doubts.get();
    }

    /** Starts an update if there is cause for one. It makes no request otherwise. */
    void tend() {
        if (isDue()) {
            var _ = updates.next();
        }
    }

    /** Completes once it has followed all that this process knows. */
    CompletableFuture<?> settled() {
        return isInDoubt() ? updates.next() : CompletableFuture.completedFuture(null);
    }

    /** Completes once it has followed all that its log holds now. */
    CompletableFuture<?> catchUp() {
        isAskedToProbe.set(true);
        return updates.next();
    }

    /** Completes once it is closed. */
    CompletableFuture<?> retire() {
        retired = true;
        return updates.next();
    }

    private boolean isDue() {
        return isInDoubt()
                || (!(member instanceof Ready ready && isWhole(ready)) && System.nanoTime() - retryAtNanos > 0);
    }

    private boolean isInDoubt() {
        return isBehindTheLedger()
                || (member instanceof Ready ready && ready.graph().hosting().mayBeReplaced());
    }

    private void update() {
        if (retired) {
            close();
            return;
        }
        // The run before this one may have done its work.
        if (!isAskedToProbe.getAndSet(false) && !isDue()) {
            return;
        }
        long asked = doubts.get();
        Member before = member, next = read(before);
        boolean isWhole = next instanceof Ready ready && isWhole(ready);
        retryAtNanos = System.nanoTime() + retryNanos;
        retryNanos = isWhole ? FIRST_RETRY.toNanos() : Math.min(2 * retryNanos, LONGEST_RETRY.toNanos());
        if (!(before instanceof Ready) && next instanceof Ready ready) {
            ready.graph().hosting().restWhenIdle();
        }
        if (!next.equals(before)) {
            report(before, next);
            member = next;
            setting.changed.run();
        }
        answered = asked;
    }

    private Member read(@Nullable Member before) {
        while (true) {
            var opening = new Opening(setting.cluster, id, setting.terms);
            try {
                return follow(before, opening);
            } catch (RuntimeException failure) {
                if (failure instanceof GraphException e && e.code() == ErrorCode.REDEPLOYED) {
                    continue;
                }
                // Each request checks the log for itself, so a graph that is not known to have changed can stay.
                if (before instanceof Ready && ClusterStore.isOutOfReach(failure) && !isInDoubt()) {
                    return before;
                }
                return opening.blockedBy(failure, recorded);
            }
        }
    }

    private Member follow(@Nullable Member before, Opening opening) {
        Graph graph = opened;
        if (graph == null) {
            graph = Graph.open(setting.cluster.graphs.path(id), options);
            opened = graph;
        }
        String release = activeRelease(graph);
        if (!(before instanceof Ready served && release.equals(releaseOf(served)))) {
            return opening.under(graph, release);
        }
        if (isWhole(served)) {
            return served;
        }
        Ready retried = opening.under(graph, release);
        return retried.queries().broken().equals(served.queries().broken()) ? served : retried;
    }

    /** A graph whose log is damaged or gone is closed, since it can only be mended by putting another in its place. */
    private String activeRelease(Graph graph) {
        try {
            String release = graph.releases().active();
            if (release == null) {
                throw new GraphException(
                        ErrorCode.NOT_FOUND, "nothing was deployed to the graph at " + setting.cluster.graphs.path(id));
            }
            return release;
        } catch (RuntimeException failure) {
            if (!ClusterStore.isOutOfReach(failure)) {
                close();
            }
            throw failure;
        }
    }

    private void report(@Nullable Member before, Member next) {
        switch (next) {
            case Blocked blocked -> {
                if (!(before instanceof Blocked earlier && earlier.reason().equals(blocked.reason()))) {
                    LOG.error("Graph '{}' is blocked: {}", id, blocked.reason());
                }
            }
            case Ready ready -> {
                if (before != null) {
                    LOG.info("Graph '{}' now serves the release {}", id, releaseOf(ready));
                }
                ready.queries()
                        .broken()
                        .forEach((name, reason) ->
                                LOG.error("The stored query '{}' of graph '{}' is unavailable: {}", name, id, reason));
            }
        }
    }

    private void close() {
        Graph graph = opened;
        opened = null;
        try {
            if (graph != null) {
                graph.close();
            }
        } catch (GraphException e) {
            LOG.warn("Graph '{}' did not close cleanly: {}", id, e.getMessage());
        }
    }

    private static boolean isWhole(Ready ready) {
        return ready.queries().broken().isEmpty();
    }

    private static @Nullable String releaseOf(Ready ready) {
        return ready.graph().options().release();
    }
}
