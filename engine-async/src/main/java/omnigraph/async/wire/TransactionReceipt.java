package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.write.TransactionResult;
import org.jspecify.annotations.Nullable;

/** The receipt of a transaction. It has no commit if nothing changed, or in a dry run. */
public record TransactionReceipt(
        TransactionRequest request,
        TransactionResult result,
        @Nullable String actor) implements Wire {

    public @Nullable Commit commit() {
        return Commit.of(result.commit());
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("branch", request.branch());
        json.writeNumberField("affected_nodes", result.affectedNodes());
        json.writeNumberField("affected_edges", result.affectedEdges());
        json.writeArrayFieldStart("mutations");
        for (TransactionResult.Affected mutation : result.mutations()) {
            json.writeStartObject();
            json.writeStringField("query_name", mutation.queryName());
            json.writeNumberField("affected_nodes", mutation.nodes());
            json.writeNumberField("affected_edges", mutation.edges());
            json.writeEndObject();
        }
        json.writeEndArray();
        Wire.writeOptional(json, "actor_id", actor);
        Wire.writeField(json, "commit", commit());
        json.writeBooleanField("dry_run", request.dryRun());
    }
}
