package omnigraph.dataplane;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.async.Engine;
import omnigraph.async.HostedGraph;
import omnigraph.cluster.Serving;
import omnigraph.cluster.StoredQueries;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The graphs that a server has, each with its gate and routes. A deployment replaces them while requests read them. */
final class Mounts {
    private static final Logger LOG = LoggerFactory.getLogger(Mounts.class);

    /** A blocked graph has a failure, and no routes. If its policy cannot be read, its gate is closed. */
    record Mount(String id, Gate gate, Routes routes, Serving.@Nullable Failure failure) {}

    private final Credentials credentials;
    private final Engine engine;
    private volatile Map<String, Mount> graphs;
    private volatile @Nullable Serving serving;

    Mounts(List<ServedGraph> served, Credentials credentials, Engine engine) {
        this.credentials = credentials;
        this.engine = engine;
        Map<String, Mount> fixed = new LinkedHashMap<>();
        for (ServedGraph graph : served) {
            if (fixed.put(graph.id(), mount(graph, StoredQueries.NONE)) != null) {
                throw GraphException.invalidInput("two graphs have the id '" + graph.id() + "'");
            }
        }
        graphs = fixed;
    }

    /** Graphs that have not changed keep their routes, and whatever those remember. For one thread at a time. */
    void replace(Serving next) {
        Serving before = serving;
        Map<String, Mount> mounted = new LinkedHashMap<>();
        next.graphs().forEach((id, member) -> {
            Mount kept = before != null && member.equals(before.graphs().get(id)) ? graphs.get(id) : null;
            mounted.put(id, kept == null ? mount(id, member) : kept);
        });
        graphs = mounted;
        serving = next;
    }

    @Nullable
    Mount get(String id) {
        return graphs.get(id);
    }

    Collection<Mount> all() {
        return graphs.values();
    }

    /** The ledger's, or 0 outside a cluster. */
    long revision() {
        Serving now = serving;
        return now == null ? 0 : now.revision();
    }

    MediaType json() {
        return credentials.isOpen() ? MediaType.JSON : MediaType.LENIENT_JSON;
    }

    private Mount mount(String id, Serving.Member member) {
        return switch (member) {
            case Serving.Ready ready -> mount(new ServedGraph(id, ready.graph(), ready.policy()), ready.queries());
            case Serving.Blocked blocked -> {
                Policy policy = blocked.policy();
                Gate gate = credentials.isOpen() ? Gate.OPEN : policy == null ? Gate.CLOSED : policy.gate(id);
                yield new Mount(id, gate, new Routes(), blocked.failure());
            }
        };
    }

    private Mount mount(ServedGraph graph, StoredQueries queries) {
        var host = new HostedGraph(graph.graph(), gateOf(graph), engine);
        Routes routes = GraphRoutes.of(host, json());
        StoredQueryRoutes.addTo(routes, host, queries, json());
        return new Mount(graph.id(), host.gate(), routes, null);
    }

    private Gate gateOf(ServedGraph graph) {
        if (graph.policy() == null) {
            if (credentials.isOpen()) {
                LOG.warn("Graph '{}' is open: anyone who can connect may read and write it.", graph.id());
                return Gate.OPEN;
            }
            LOG.warn(
                    "Graph '{}' has no policy, so EVERY request for it is denied, with 404 'graph not found'."
                            + " A token only says who is calling: give the graph a policy (--policy FILE, or in cluster.yaml) to allow anything.",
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
