package omnigraph.cluster;

import omnigraph.cluster.Serving.Failure;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.external.AllowedBases;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** Opens one graph with the policy, Blob bases and queries of the release that its log names. */
final class Opening {
    private final Cluster cluster;
    private final String id;
    private final Fleet.Terms terms;

    /** What it would mean to fail now. */
    private Failure step = Failure.OPEN_FAILED;

    private @Nullable Policy policy;
    private @Nullable Graph graph;

    private Opening(Cluster cluster, String id, Fleet.Terms terms) {
        this.cluster = cluster;
        this.id = id;
        this.terms = terms;
    }

    /** {@code recorded} is the release in the ledger, whose policy says who may know of a graph that does not open. */
    static Serving.Member of(Cluster cluster, String id, String recorded, GraphOptions options, Fleet.Terms terms) {
        var opening = new Opening(cluster, id, terms);
        try {
            return opening.open(options);
        } catch (RuntimeException e) {
            if (opening.graph != null) {
                opening.graph.close();
            }
            return new Serving.Blocked(opening.step, String.valueOf(e.getMessage()), opening.policyOr(recorded));
        }
    }

    private Serving.Ready open(GraphOptions options) {
        String digest = cluster.graphs.activeRelease(id);
        if (digest == null) {
            throw new GraphException(ErrorCode.NOT_FOUND, "no deployed graph is at " + cluster.graphs.path(id));
        }
        step = Failure.INVALID_CONFIGURATION;
        Release release = cluster.store.release(digest);
        GraphOptions bound = options.withRelease(digest);

        step = Failure.INVALID_POLICY;
        policy = cluster.store.policy(release.policy());
        if (policy != null) {
            terms.checkMayHavePolicy("the graph '" + id + "'");
            bound = bound.withGate(policy.gate(id));
        }

        step = Failure.INVALID_EXTERNAL_BLOB_POLICY;
        if (release.externalBlobs() != null) {
            AllowedBases bases = release.externalBlobs().served();
            bases.checkApartFrom(cluster.root.toString());
            bound = bound.withAllowedBases(bases);
        }

        step = Failure.OPEN_FAILED;
        graph = Graph.open(cluster.graphs.path(id), bound);
        StoredQueries queries = StoredQueries.of(release, graph.snapshot().catalog(), cluster.store);

        step = Failure.INVALID_STORED_QUERIES;
        if (terms.strictQueries() && !queries.broken().isEmpty()) {
            throw GraphException.invalidInput("these stored queries are broken: " + queries.broken());
        }
        return new Serving.Ready(graph, policy, queries);
    }

    private @Nullable Policy policyOr(String recorded) {
        try {
            return policy != null
                    ? policy
                    : cluster.store.policy(cluster.store.release(recorded).policy());
        } catch (GraphException _) {
            return null;
        }
    }
}
