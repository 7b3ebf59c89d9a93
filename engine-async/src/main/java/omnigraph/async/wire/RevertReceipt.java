package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.RevertResult;
import org.jspecify.annotations.Nullable;

/** What a revert did, or in a dry run would do. */
public record RevertReceipt(
        RevertRequest request,
        RevertResult result,
        @Nullable String actor) implements Wire {
    public String outcome() {
        return result.undoes() ? "reverted" : "nothing_to_undo";
    }

    public @Nullable Commit commit() {
        return Commit.of(result.commit());
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("reverted_commit_id", request.commit());
        json.writeStringField("branch", request.branch());
        json.writeStringField("outcome", outcome());
        Wire.writeField(json, "commit", commit());
        Wire.writeOptional(json, "actor_id", actor);
        if (request.options().effect() == Effect.DRY_RUN) {
            json.writeBooleanField("dry_run", true);
        }
    }
}
