package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The receipt of a mutation. It has no commit if nothing changed. */
public record Change(
        String branch,
        String queryName,
        long affectedNodes,
        long affectedEdges,
        @Nullable String actor,
        @Nullable Commit commit,
        @Nullable Outcome outcome)
        implements Wire {

    /** What a statement about branches or commits did. */
    public record Outcome(String kind, Wire facts) implements Wire {
        @Override
        public void writeFields(JsonGenerator json) throws IOException {
            json.writeStringField("kind", kind);
            facts.writeFields(json);
        }
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("branch", branch);
        json.writeStringField("query_name", queryName);
        json.writeNumberField("affected_nodes", affectedNodes);
        json.writeNumberField("affected_edges", affectedEdges);
        Wire.writeOptional(json, "actor_id", actor);
        Wire.writeField(json, "commit", commit);
        if (outcome != null) {
            Wire.writeField(json, "outcome", outcome);
        }
    }
}
