package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.branch.BranchInfo;
import org.jspecify.annotations.Nullable;

/** Says that a branch was created, or, without an origin, deleted. */
public record BranchReceipt(
        String name,
        BranchInfo.@Nullable Origin origin,
        @Nullable String actor) implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("name", name);
        if (origin != null) {
            json.writeStringField("from", origin.branch());
            json.writeStringField("from_commit_id", origin.commit());
        }
        Wire.writeOptional(json, "actor_id", actor);
    }
}
