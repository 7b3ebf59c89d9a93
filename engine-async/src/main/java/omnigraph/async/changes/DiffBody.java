package omnigraph.async.changes;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.graph.changes.DiffPage;

/** What surrounds the changes of a diff. */
enum DiffBody {
    DIFF,
    SINCE_BASE,
    OF_COMMIT,
    /** The body of a read. */
    ROWS;

    void begin(JsonGenerator json, DiffPage first) throws IOException {
        json.writeStartObject();
        switch (this) {
            case DIFF, SINCE_BASE -> writeCommits(json, first);
            case OF_COMMIT -> ChangeJson.writeCause(json, first.to());
            case ROWS -> describeRows(json, first);
        }
        json.writeArrayFieldStart(this == ROWS ? "rows" : "changes");
    }

    void end(JsonGenerator json, DiffPage last, long changes) throws IOException {
        json.writeEndArray();
        if (this == ROWS) {
            json.writeNumberField("row_count", changes);
        }
        Wire.writeOptional(json, "next_page_token", last.nextPageToken());
        json.writeEndObject();
    }

    private void writeCommits(JsonGenerator json, DiffPage page) throws IOException {
        json.writeStringField("from_commit_id", page.from().id());
        json.writeStringField("to_commit_id", page.to().id());
        Wire.writeOptional(
                json, "base_commit_id", this == DIFF ? null : page.from().id());
    }

    private void describeRows(JsonGenerator json, DiffPage page) throws IOException {
        json.writeStringField("query_name", "branch diff");
        Wire.writeField(json, "target", new Target.Pinned(page.to().id()));
        json.writeStringField("graph_commit_id", page.to().id());
        Wire.writeField(json, "page", fields -> writeCommits(fields, page));
        Wire.writeTexts(json, "columns", ChangeJson.KEYS_OF_A_CHANGE);
    }
}
