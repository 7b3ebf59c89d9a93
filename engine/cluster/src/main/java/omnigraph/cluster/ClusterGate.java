package omnigraph.cluster;

import java.util.Objects;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The gate of the policy that is bound to the cluster itself. It grants nothing while that cannot be read. */
final class ClusterGate {
    private final ClusterStore store;
    private volatile Gate current = Gate.CLOSED;
    private @Nullable String digest;
    private boolean isUnread;

    ClusterGate(ClusterStore store) {
        this.store = store;
    }

    Gate current() {
        return current;
    }

    /** Reads the policy if it is new or has yet to be read, and says whether the gate may have changed. */
    boolean follow(@Nullable String applied) {
        boolean isNew = !Objects.equals(applied, digest);
        if (!isNew && !isUnread) {
            return false;
        }
        digest = applied;
        try {
            Policy policy = store.policy(applied);
            current = policy == null ? Gate.CLOSED : policy.gate("root");
            isUnread = false;
        } catch (GraphException e) {
            if (isNew) {
                LoggerFactory.getLogger(ClusterGate.class)
                        .error("The cluster's policy grants nothing until it can be read: {}", e.getMessage());
            }
            current = Gate.CLOSED;
            isUnread = true;
        }
        return isNew || !isUnread;
    }
}
