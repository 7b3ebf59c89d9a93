package omnigraph.policy;

import org.jspecify.annotations.Nullable;

/** Decides what actors may do on one graph. Safe for any number of threads. */
public interface Gate {
    /** For direct use of a graph, and for a server in open mode. */
    Gate OPEN = new UniformGate(Decision.ALLOW);

    /** For a graph that has no policy, on a server that has credentials. */
    Gate CLOSED = new UniformGate(Decision.DENY);

    /** Whether any rule permits the actor anything on the graph. One who has no grant must not learn that it exists. */
    boolean hasGrant(@Nullable String actor);

    /** May call into Cedar, so it is not for event loops. */
    Decision decide(Access access);

    /** The decision if it is already known, else null. Never blocks. */
    @Nullable
    Decision cached(Access access);
}
