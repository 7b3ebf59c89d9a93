package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.graph.merge.MergeBase;

/** Where two branches meet. */
public record MergeBaseJson(String source, String target, MergeBase commits) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("source", source);
        json.writeStringField("target", target);
        json.writeStringField("source_commit_id", commits.source().id());
        json.writeStringField("target_commit_id", commits.target().id());
        Wire.writeField(json, "merge_base", Commit.from(commits.base()));
    }
}
