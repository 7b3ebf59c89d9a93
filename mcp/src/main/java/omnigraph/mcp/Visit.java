package omnigraph.mcp;

import omnigraph.admission.Limits;
import omnigraph.async.HostedGraph;
import omnigraph.async.Operations;
import omnigraph.async.Sender;
import omnigraph.async.cluster.StoredQueryOperations;
import omnigraph.async.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A caller at a graph. */
public record Visit(
        Sender sender, @Nullable String clientId, String graphId, Operations operations, StoredQueryOperations stored) {
    @Nullable
    String actor() {
        return sender.actor();
    }

    HostedGraph host() {
        return stored.host();
    }

    /** A receipt as its route gives it. */
    Wire located(Wire receipt) {
        return json -> {
            json.writeStringField("uri", "/graphs/" + graphId);
            receipt.writeFields(json);
        };
    }

    Limits limits() {
        return host().engine().limits();
    }
}
