package omnigraph.async.blob;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.Wire;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;

/** The receipt of a write to a cell. A cleared cell has no size or ETag, and no commit if it was null already. */
public record BlobChange(
        BlobSelector selector,
        String branch,
        @Nullable Long size,
        @Nullable String etag,
        @Nullable String actor,
        @Nullable Commit commit)
        implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        writeSelector(json, selector);
        json.writeStringField("branch", branch);
        json.writeStringField("kind", size == null ? "null" : "managed");
        if (size != null) {
            json.writeNumberField("size", size);
        }
        Wire.writeOptional(json, "etag", etag == null ? null : EntityTags.quote(etag));
        json.writeStringField("actor_id", actor);
        Wire.writeField(json, "commit", commit);
    }

    public static void writeSelector(JsonGenerator json, BlobSelector selector) throws IOException {
        json.writeObjectFieldStart("selector");
        json.writeStringField("entity", selector.kind());
        json.writeStringField("type", selector.type());
        json.writeStringField("id", selector.id());
        json.writeStringField("property", selector.property());
        json.writeEndObject();
    }
}
