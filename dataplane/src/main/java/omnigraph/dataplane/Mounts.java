package omnigraph.dataplane;

import io.smallrye.mutiny.Uni;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.async.Engine;
import omnigraph.async.HostedGraph;
import omnigraph.async.Succession;
import omnigraph.cluster.Fleet;
import omnigraph.cluster.Serving;
import omnigraph.cluster.StoredQueries;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.mcp.Venue;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The graphs that a server has, each with its gate and routes. A deployment replaces them while requests read them. */
final class Mounts {
    private static final Logger LOG = LoggerFactory.getLogger(Mounts.class);

    /** A blocked graph has a failure, and no routes, host or venue. */
    record Mount(
            String id,
            Gate gate,
            boolean isPolicyKnown,
            Routes routes,
            Serving.@Nullable Failure failure,
            @Nullable HostedGraph host,
            @Nullable Venue venue) {
        /** While its policy cannot be read, it is better that strangers hear of a fault than its users of no graph. */
        boolean answers(@Nullable String actor) {
            return gate.hasGrant(actor) || !isPolicyKnown;
        }
    }

    private final @Nullable Fleet fleet;
    private final Credentials credentials;
    private final Engine engine;
    private volatile Map<String, Mount> graphs;
    private volatile @Nullable Serving serving;

    Mounts(List<ServedGraph> served, @Nullable Fleet fleet, Credentials credentials, Engine engine) {
        this.fleet = fleet;
        this.credentials = credentials;
        this.engine = engine;
        Map<String, Mount> fixed = new LinkedHashMap<>();
        for (ServedGraph graph : served) {
            if (fixed.put(graph.id(), mount(graph, StoredQueries.NONE, Succession.none())) != null) {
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

    /** How many graphs a deployment has added that are still being opened. Requests for them wait. */
    int loading() {
        Serving now = serving;
        return now == null ? 0 : now.loading();
    }

    /** Whether every request is refused because the cluster's ledger cannot be read. */
    boolean isCutOff() {
        return fleet != null && fleet.isCutOff();
    }

    MediaType json() {
        return credentials.isOpen() ? MediaType.JSON : MediaType.LENIENT_JSON;
    }

    private Mount mount(String id, Serving.Member member) {
        return switch (member) {
            case Serving.Ready ready ->
                mount(
                        new ServedGraph(id, ready.graph(), ready.policy()),
                        ready.queries(),
                        successionOf(id, ready.graph()));
            case Serving.Blocked blocked -> {
                Policy policy = blocked.policy();
                Gate gate = credentials.isOpen() ? Gate.OPEN : policy == null ? Gate.CLOSED : policy.gate(id);
                yield new Mount(id, gate, blocked.isPolicyKnown(), new Routes(), blocked.failure(), null, null);
            }
        };
    }

    private Mount mount(ServedGraph graph, StoredQueries queries, Succession succession) {
        var host = new HostedGraph(graph.graph(), gateOf(graph), engine, succession);
        Routes routes = GraphRoutes.of(host, json());
        StoredQueryRoutes.addTo(routes, host, queries, json());
        return new Mount(graph.id(), host.gate(), true, routes, null, host, Venue.of(graph.id(), host, queries));
    }

    private Succession successionOf(String id, Graph opened) {
        HostedGraph earlier = hostOf(id, opened);
        if (earlier != null) {
            return earlier.succession();
        }
        return new Succession(Uni.createFrom()
                .completionStage(() -> Objects.requireNonNull(fleet).catchUp(id).handle((_, _) -> hostOf(id, opened))));
    }

    /** Null unless the graph that has this id is that very one, and is served. */
    private @Nullable HostedGraph hostOf(String id, Graph opened) {
        Mount mount = graphs.get(id);
        HostedGraph host = mount == null ? null : mount.host();
        return host != null && host.graph().isSameAs(opened) ? host : null;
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
