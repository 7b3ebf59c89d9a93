package omnigraph.mcp;

import omnigraph.async.HostedGraph;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.async.Sender;
import omnigraph.async.cluster.StoredQueryOperations;
import omnigraph.cluster.StoredQueries;
import org.jspecify.annotations.Nullable;

/** A graph as calls meet it. Keep it for as long as the host, since its operations remember what they have parsed. */
public record Venue(String graphId, Operations operations, StoredQueryOperations stored) {
    public static Venue of(String graphId, HostedGraph host, StoredQueries queries) {
        return new Venue(graphId, new LocalOperations(host), new StoredQueryOperations(host, queries));
    }

    public Visit visit(Sender sender, @Nullable String clientId) {
        return new Visit(sender, clientId, graphId, operations, stored);
    }
}
