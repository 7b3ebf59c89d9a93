package omnigraph.dataplane;

import com.google.common.base.Suppliers;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import omnigraph.async.Engine;
import omnigraph.async.cluster.ClusterOperations;
import omnigraph.async.wire.Problem;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Takes a request to its route: credential, contract, graph. Policy and admission follow in the operation. */
final class Pipeline {
    static final String GRAPHS = "/graphs/";

    private static final Set<HttpMethod> WITH_BODY = Set.of(HttpMethod.POST, HttpMethod.PUT);

    private final Mounts mounts;
    private final @Nullable Fleet fleet;
    private final Routes probes;

    /** Those that need a credential, and are about no one graph. */
    private final Routes serverRoutes = new Routes();

    private final Routes mcp;

    /** Made at the first call, so that a server without Flight loads none of it. */
    private final Supplier<Routes> flight = Suppliers.memoize(() -> new FlightRoutes(this).routes());

    private volatile boolean draining;

    Pipeline(List<ServedGraph> served, @Nullable Fleet fleet, Credentials credentials, Engine engine, Routes probes) {
        this.fleet = fleet;
        this.probes = probes;
        mounts = new Mounts(served, fleet, credentials, engine);
        ClusterOperations cluster = null;
        if (fleet != null) {
            fleet.follow(mounts::replace);
            cluster = new ClusterOperations(fleet, engine);
            new ClusterRoutes(cluster, mounts.json()).addTo(serverRoutes);
        }
        var graphs = new GraphListRoutes(mounts, cluster);
        graphs.addTo(serverRoutes);
        mcp = new McpRoute(this, graphs).routes();
    }

    static boolean isPublic(String path) {
        return !path.startsWith(GraphListRoutes.ALL)
                && !path.startsWith(ClusterRoutes.PREFIX)
                && !path.equals(McpRoute.PATH);
    }

    Mounts mounts() {
        return mounts;
    }

    /** From now on only probes are answered. */
    void drain() {
        draining = true;
    }

    List<Routes.Route> routes() {
        return Stream.concat(
                        Stream.of(probes, serverRoutes, mcp).flatMap(routes -> routes.list("")),
                        mounts.all().stream().flatMap(graph -> graph.routes().list(GRAPHS + graph.id())))
                .toList();
    }

    void handle(Exchange exchange) {
        String path = String.valueOf(exchange.request().path());
        boolean isAboutAGraph = path.startsWith(GRAPHS) && !path.equals(GraphListRoutes.DISCOVERY);
        if (isPublic(path) && !exchange.isGrpc()) {
            exchange.inTurn(() -> probes.dispatch(path, exchange));
            return;
        }
        exchange.caller().authenticate();
        exchange.trail().sentBy(exchange.actor());
        if (exchange.isGrpc()) {
            Contract.checkGrpc(exchange.request().headers(), exchange.actor(), path.equals(FlightRoutes.PUT));
            dispatch(flight.get(), path, exchange);
            return;
        }
        Contract.check(exchange.request(), exchange.actor());
        if (path.equals(McpRoute.PATH)) {
            dispatch(mcp, path, exchange);
            return;
        }
        if (!isAboutAGraph) {
            onceAbreast(exchange, () -> dispatch(serverRoutes, path, exchange));
            return;
        }

        int slash = path.indexOf('/', GRAPHS.length());
        int idEnd = slash < 0 ? path.length() : slash;
        String id = Routes.decode(path.substring(GRAPHS.length(), idEnd)), rest = path.substring(idEnd);
        toGraph(id, exchange, graph -> dispatch(graph.routes(), rest, exchange));
    }

    /** Takes the step once the server knows of every deployment so far. */
    void onceAbreast(Exchange exchange, Runnable step) {
        if (fleet == null) {
            step.run();
        } else {
            exchange.park(fleet.catchUp(), step);
        }
    }

    /** Gives the graph to {@code route} if it answers this caller, and again if a deployment overtakes the request. */
    void toGraph(String id, Exchange exchange, Consumer<Mounts.Mount> route) {
        if (fleet == null) {
            route.accept(enter(mounts.get(id), exchange));
        } else {
            new Redispatch(fleet, mounts, exchange, id, graph -> route.accept(enter(graph, exchange))).start();
        }
    }

    private static Mounts.Mount enter(Mounts.@Nullable Mount graph, Exchange exchange) {
        if (graph == null || !graph.answers(exchange.actor())) {
            throw new GraphException(ErrorCode.NOT_FOUND, "graph not found");
        }
        exchange.trail().about(graph.id());
        if (graph.failure() != null) {
            throw new GraphException(ErrorCode.GRAPH_BLOCKED, "the graph is blocked; the server's log has the cause");
        }
        return graph;
    }

    private void dispatch(Routes routes, String path, Exchange exchange) {
        if (draining) {
            exchange.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            exchange.refuse(new Problem(ErrorCode.UNAVAILABLE, "the server is shutting down", null));
        } else if (WITH_BODY.contains(exchange.request().method())) {
            // It must ask for its body before this returns, and takes its turn when that has come.
            routes.dispatch(path, exchange);
        } else {
            exchange.admit(() -> routes.dispatch(path, exchange));
        }
    }
}
