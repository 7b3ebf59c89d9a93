package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeResult;
import org.jspecify.annotations.Nullable;

/** What a merge did, or in a dry run would do. */
public record MergeReceipt(
        MergeRequest request, MergeResult result, @Nullable String actor) implements Wire {
    public String outcome() {
        return result.outcome().word();
    }

    public @Nullable Commit commit() {
        return Commit.of(result.commit());
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        writeFacts(json, "outcome");
        Wire.writeField(json, "commit", commit());
        Wire.writeOptional(json, "actor_id", actor);
        if (request.options().effect() == Effect.DRY_RUN) {
            json.writeBooleanField("dry_run", true);
        }
    }

    /** The part that the answer to a statement has as its outcome. */
    public void writeAsOutcome(JsonGenerator json) throws IOException {
        writeFacts(json, "merge");
    }

    private void writeFacts(JsonGenerator json, String outcomeKey) throws IOException {
        json.writeStringField("source", request.source());
        json.writeStringField("target", request.target());
        json.writeStringField(outcomeKey, outcome());
        if (request.options().effect() == Effect.DELETE_SOURCE) {
            json.writeBooleanField("branch_deleted", result.sourceDeleted());
        }
        if (result.deleteFailure() != null) {
            Wire.writeField(
                    json,
                    "branch_delete_error_details",
                    Problem.of(result.deleteFailure()).redacted());
        }
    }
}
