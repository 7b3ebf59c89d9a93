package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.graph.branch.BranchInfo;
import org.jspecify.annotations.Nullable;

/** The names of all branches, and if they were asked for, the details of those that the actor may read. */
public record BranchList(List<String> names, @Nullable List<BranchInfo> details) implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("branches");
        for (String name : names) {
            json.writeString(name);
        }
        json.writeEndArray();
        if (details != null) {
            json.writeArrayFieldStart("details");
            for (BranchInfo branch : details) {
                Wire.write(json, _ -> writeDetails(json, branch));
            }
            json.writeEndArray();
        }
    }

    private static void writeDetails(JsonGenerator json, BranchInfo branch) throws IOException {
        BranchInfo.Origin origin = branch.origin();
        json.writeStringField("name", branch.name());
        Wire.writeField(json, "head", Commit.from(branch.head()));
        json.writeNumberField(
                "updated_at", Math.max(branch.head().createdAtMicros(), origin == null ? 0 : origin.createdAtMicros()));
        if (origin != null) {
            json.writeStringField("from", origin.branch());
            json.writeStringField("from_commit_id", origin.commit());
            json.writeNumberField("created_at", origin.createdAtMicros());
        }
    }
}
