package omnigraph.graph.write;

import java.util.List;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** What one kind of write needs to take an idempotency key: a way to tell a repeat, and to give it the first result. */
public interface Repeatable<R> {

    /** Adds a name for the kind, and all that the caller asked for. It must not depend on the graph or its schema. */
    void describe(Digest content);

    /** The result, but for its commit, as texts, longs, booleans and lists of those. */
    List<?> facts(R result);

    /** Whether the write depends on no branch but its own, so that commits elsewhere need not make it run again. */
    default boolean keepsToItsBranch() {
        return false;
    }

    R recall(List<?> facts, @Nullable Commit commit);
}
