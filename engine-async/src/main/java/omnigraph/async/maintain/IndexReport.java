package omnigraph.async.maintain;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.async.wire.Wire;
import omnigraph.graph.maintain.IndexBuild;
import omnigraph.graph.maintain.IndexInfo;

/** A branch's search indexes, once they are built. */
public record IndexReport(String branch, IndexBuild result) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("graph_branch", branch);
        json.writeNumberField("built_files", result.built());
        write(json, result.indexes());
    }

    static void write(JsonGenerator json, List<IndexInfo> indexes) throws IOException {
        json.writeArrayFieldStart("search_indexes");
        for (IndexInfo index : indexes) {
            json.writeStartObject();
            json.writeStringField("type_name", index.type());
            json.writeStringField("property", index.property());
            json.writeStringField("kind", index.kind().toString());
            json.writeNumberField("files", index.files());
            json.writeNumberField("stored_files", index.storedFiles());
            json.writeNumberField("bytes", index.bytes());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
