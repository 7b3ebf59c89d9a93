package omnigraph.cluster;

import omnigraph.cluster.Serving.Failure;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.external.AllowedBases;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** Puts an open graph under the policy, Blob bases and queries of one release. */
final class Opening {
    private final Cluster cluster;
    private final String id;
    private final Fleet.Terms terms;

    /** What it would mean to fail now. */
    private Failure step = Failure.OPEN_FAILED;

    private @Nullable Policy policy;
    private boolean isPolicyKnown;

    Opening(Cluster cluster, String id, Fleet.Terms terms) {
        this.cluster = cluster;
        this.id = id;
        this.terms = terms;
    }

    Serving.Ready under(Graph opened, String digest) {
        step = Failure.INVALID_CONFIGURATION;
        Release release = cluster.store.release(digest);
        GraphOptions bound = release.withProvider(opened.options().withRelease(digest));

        step = Failure.INVALID_POLICY;
        policy = cluster.store.policy(release.policy());
        isPolicyKnown = true;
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
        Graph graph = opened.under(bound);
        StoredQueries queries = StoredQueries.of(release, graph.snapshot().catalog(), cluster.store);

        step = Failure.INVALID_STORED_QUERIES;
        if (terms.strictQueries() && !queries.broken().isEmpty()) {
            throw GraphException.invalidInput("these stored queries are broken: " + queries.broken());
        }
        return new Serving.Ready(graph, policy, queries);
    }

    /** {@code recorded} is the release in the ledger, whose policy says who may know of a graph that does not open. */
    Serving.Blocked blockedBy(RuntimeException failure, String recorded) {
        if (!isPolicyKnown && step == Failure.OPEN_FAILED) {
            try {
                policy = cluster.store.policy(cluster.store.release(recorded).policy());
                isPolicyKnown = true;
            } catch (GraphException _) {
                // The first failure is the one to report.
            }
        }
        Failure kind = ClusterStore.isOutOfReach(failure) ? Failure.OPEN_FAILED : step;
        return new Serving.Blocked(kind, String.valueOf(failure.getMessage()), policy, isPolicyKnown);
    }
}
