package omnigraph.async.maintain;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.async.wire.Wire;
import omnigraph.graph.maintain.DatasetInfo;
import omnigraph.graph.state.Commit;
import omnigraph.storage.store.Format;

/** A branch's head, and its tables as Lance datasets. */
public record SnapshotInfo(String branch, Commit head, List<DatasetInfo> datasets) implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("graph_branch", branch);
        json.writeStringField("graph_commit_id", head.id());
        json.writeNumberField("graph_manifest_version", head.generation());
        json.writeNumberField("internal_schema_version", Format.VERSION);
        json.writeArrayFieldStart("datasets");
        for (DatasetInfo dataset : datasets) {
            json.writeStartObject();
            json.writeStringField("entity_kind", dataset.type().kind());
            json.writeStringField("type_name", dataset.type().name());
            json.writeNumberField("entity_count", dataset.entities());
            json.writeStringField("dataset_path", dataset.path());
            json.writeObjectField("published_dataset_version", dataset.unsignedVersion());
            json.writeNumberField("overlay_changes", dataset.overlayChanges());
            IndexReport.write(json, dataset.indexes());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
