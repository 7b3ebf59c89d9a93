package omnigraph.dataplane;

import io.vertx.core.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.async.Engine;
import omnigraph.async.HostedGraph;
import omnigraph.async.wire.Problem;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Gate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a request to its route: credential, contract, graph. Policy and admission follow in the operation. */
final class Pipeline {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    static final String GRAPHS = "/graphs/";

    private record Mounted(Gate gate, Routes routes) {}

    private final Map<String, Mounted> graphs = new HashMap<>();
    private final Routes probes;
    private volatile boolean draining;

    Pipeline(List<ServedGraph> served, Credentials credentials, Engine engine) {
        boolean open = credentials.isOpen();
        for (ServedGraph graph : served) {
            Gate gate = gateOf(graph, credentials);
            Routes routes = GraphRoutes.of(
                    new HostedGraph(graph.graph(), gate, engine), open ? MediaType.JSON : MediaType.LENIENT_JSON);
            if (graphs.put(graph.id(), new Mounted(gate, routes)) != null) {
                throw GraphException.invalidInput("two graphs have the id '" + graph.id() + "'");
            }
        }
        probes = Probes.of(served.size(), () -> draining);
    }

    /** From now on only probes are answered. */
    void drain() {
        draining = true;
    }

    List<Routes.Route> routes() {
        return Stream.concat(
                        probes.list(""),
                        graphs.entrySet().stream()
                                .flatMap(graph -> graph.getValue().routes().list(GRAPHS + graph.getKey())))
                .toList();
    }

    void handle(Exchange exchange) {
        String path = String.valueOf(exchange.request().path());
        if (!path.startsWith(GRAPHS)) {
            probes.dispatch(path, exchange);
            return;
        }
        exchange.authenticate();
        Contract.check(exchange.request(), exchange.actor());

        int slash = path.indexOf('/', GRAPHS.length());
        int idEnd = slash < 0 ? path.length() : slash;
        Mounted graph = graphs.get(Routes.decode(path.substring(GRAPHS.length(), idEnd)));
        if (graph == null || !graph.gate().hasGrant(exchange.actor())) {
            throw new GraphException(ErrorCode.NOT_FOUND, "graph not found");
        }
        if (draining) {
            exchange.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            exchange.refuse(new Problem(ErrorCode.UNAVAILABLE, "the server is shutting down", null));
            return;
        }
        graph.routes().dispatch(path.substring(idEnd), exchange);
    }

    private static Gate gateOf(ServedGraph graph, Credentials credentials) {
        if (graph.policy() == null) {
            if (credentials.isOpen()) {
                LOG.warn("Graph '{}' is open: anyone who can connect may read and write it.", graph.id());
                return Gate.OPEN;
            }
            LOG.warn(
                    "Graph '{}' has no policy, so EVERY request for it is denied, with 404 'graph not found'."
                            + " A token only says who is calling: give the graph a policy (--policy FILE) to allow anything.",
                    graph.id());
            return Gate.CLOSED;
        }
        if (credentials.isOpen()) {
            throw GraphException.invalidInput("the graph '" + graph.id()
                    + "' has a policy, but without bearer tokens there are no actors to apply it to; set tokens");
        }
        Gate gate = graph.policy().gate(graph.id());
        if (credentials.issuer() == null && credentials.actors().stream().noneMatch(gate::hasGrant)) {
            LOG.warn(
                    "The policy of graph '{}' grants nothing to any actor that has a token {},"
                            + " so EVERY request for it is denied, with 404 'graph not found'.",
                    graph.id(),
                    credentials.actors());
        }
        return gate;
    }
}
