package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A published commit. */
public record Commit(
        String id,
        String branch,
        long manifestVersion,
        @Nullable String parentId,
        @Nullable String actor,
        long createdAtMicros)
        implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("graph_commit_id", id);
        json.writeStringField("graph_branch", branch.equals(Branches.MAIN) ? null : branch);
        json.writeNumberField("graph_manifest_version", manifestVersion);
        json.writeStringField("parent_commit_id", parentId);
        json.writeNullField("merged_parent_commit_id");
        json.writeStringField("actor_id", actor);
        json.writeNumberField("created_at", createdAtMicros);
        json.writeStringField("kind", "published");
        json.writeBooleanField("published", true);
    }
}
