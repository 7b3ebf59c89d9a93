package omnigraph.graph.write;

import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** {@code commit} is null if the mutation touched no entity. */
public record MutationResult(
        String queryName,
        long affectedNodes,
        long affectedEdges,
        @Nullable Commit commit) {}
