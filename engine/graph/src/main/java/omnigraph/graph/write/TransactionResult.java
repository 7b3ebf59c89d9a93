package omnigraph.graph.write;

import java.util.List;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** What each mutation did, in order. {@code commit} is null if none touched an entity, or nothing was published. */
public record TransactionResult(
        List<Affected> mutations, @Nullable Commit commit) {

    public record Affected(String queryName, long nodes, long edges) {}

    public long affectedNodes() {
        return mutations.stream().mapToLong(Affected::nodes).sum();
    }

    public long affectedEdges() {
        return mutations.stream().mapToLong(Affected::edges).sum();
    }
}
