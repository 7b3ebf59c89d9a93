package omnigraph.cluster;

import java.util.SortedMap;
import omnigraph.graph.Graph;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * What a server has open at one moment.
 *
 * @param gate for the actions that are about no one graph
 * @param loading how many more graphs a deployment has added, which are still being opened
 */
public record Serving(long revision, long resultRevision, Gate gate, SortedMap<String, Member> graphs, int loading) {
    public enum Failure {
        INVALID_CONFIGURATION,
        INVALID_POLICY,
        INVALID_EXTERNAL_BLOB_POLICY,
        INVALID_STORED_QUERIES,
        OPEN_FAILED
    }

    public sealed interface Member {
        @Nullable
        Policy policy();
    }

    /** {@code graph} is under one release, and refuses all work once the log names another. */
    public record Ready(Graph graph, @Nullable Policy policy, StoredQueries queries) implements Member {}

    /** Quarantined. Unless {@code isPolicyKnown}, nobody can tell who has a grant on it. */
    public record Blocked(
            Failure failure, String reason, @Nullable Policy policy, boolean isPolicyKnown) implements Member {}
}
