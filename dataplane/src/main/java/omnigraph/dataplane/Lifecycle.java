package omnigraph.dataplane;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.async.wire.Problem;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.dataplane.Readiness.Phase;
import omnigraph.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Where a server is between listening and stopping. Until its graphs are open, only the public routes are answered. */
final class Lifecycle {
    private final Engine engine;
    private final @Nullable StoreWatch store;
    private final int graphsToLoad;
    private final Probes probes = new Probes(this::readiness);
    private final Routes publicRoutes = OpenApiRoute.addTo(probes.routes());

    private volatile @Nullable Pipeline pipeline;
    private volatile boolean stopping;

    Lifecycle(Engine engine, @Nullable StoreWatch store, int graphsToLoad) {
        this.engine = engine;
        this.store = store;
        this.graphsToLoad = graphsToLoad;
    }

    void serve(List<ServedGraph> served, @Nullable Fleet fleet, Credentials credentials) {
        served.forEach(graph -> graph.graph().options().allowedBases().checkServable());
        pipeline = new Pipeline(served, fleet, credentials, engine, publicRoutes);
    }

    void handle(Exchange exchange) {
        Pipeline now = pipeline;
        String path = String.valueOf(exchange.request().path());
        if (now != null) {
            now.handle(exchange);
        } else if (Pipeline.isPublic(path) && !exchange.isGrpc()) {
            publicRoutes.dispatch(path, exchange);
        } else {
            exchange.refuse(new Problem(ErrorCode.UNAVAILABLE, "the server is still opening its graphs", null));
        }
    }

    /** Fails readiness, and goes on serving. */
    void withdraw() {
        stopping = true;
    }

    /** From now on only the public routes are answered. */
    void drain() {
        withdraw();
        Pipeline now = pipeline;
        if (now != null) {
            now.drain();
        }
    }

    boolean isWatched() {
        return probes.isWatched();
    }

    List<Routes.Route> routes() {
        return requireNonNull(pipeline).routes();
    }

    Readiness readiness() {
        long grace = engine.limits().get(Limit.SHUTDOWN_GRACE_SECONDS);
        boolean reachable = store == null || store.isReachable();
        Pipeline now = pipeline;
        if (now == null) {
            return new Readiness(
                    stopping ? Phase.STOPPING : Phase.LOADING, reachable, 0, graphsToLoad, graphsToLoad, 0, grace);
        }
        Mounts mounts = now.mounts();
        List<Mounts.Mount> all = List.copyOf(mounts.all());
        int blocked =
                (int) all.stream().filter(graph -> graph.failure() != null).count();
        int loading = mounts.loading();
        return new Readiness(
                stopping ? Phase.STOPPING : Phase.RUNNING,
                reachable && !mounts.isCutOff(),
                mounts.revision(),
                all.size() + loading,
                loading,
                blocked,
                grace);
    }

    Map<String, Graph> openGraphs() {
        Pipeline now = pipeline;
        Map<String, Graph> open = new HashMap<>();
        for (Mounts.Mount mount :
                now == null ? List.<Mounts.Mount>of() : now.mounts().all()) {
            if (mount.host() != null) {
                open.put(mount.id(), mount.host().graph());
            }
        }
        return open;
    }
}
