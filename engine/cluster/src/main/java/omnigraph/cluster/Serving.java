package omnigraph.cluster;

import java.util.SortedMap;
import omnigraph.graph.Graph;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** What a server has open at one moment. {@code gate} is for the actions that are about no one graph. */
public record Serving(long revision, long resultRevision, Gate gate, SortedMap<String, Member> graphs) {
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

    public record Ready(Graph graph, @Nullable Policy policy, StoredQueries queries) implements Member {}

    /** Quarantined. It has its policy if that much could be read. */
    public record Blocked(
            Failure failure, String reason, @Nullable Policy policy) implements Member {}
}
