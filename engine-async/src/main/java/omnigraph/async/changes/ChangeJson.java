package omnigraph.async.changes;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.async.wire.ImageJson;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.changes.EntityChange;
import omnigraph.graph.changes.FeedBlock;
import omnigraph.graph.changes.Image;
import omnigraph.graph.changes.SchemaStep;
import omnigraph.graph.export.JsonPieces;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** Writes changes, and the blocks that hold them. */
record ChangeJson(JsonPieces pieces, ChangeQuery.Blobs blobs) {
    static final List<String> KEYS_OF_A_CHANGE = List.of("kind", "type", "id", "op", "before", "after");

    JsonGenerator json() throws IOException {
        return pieces.json();
    }

    /** As elements of the open array. */
    void writeChanges(List<EntityChange> changes) throws IOException {
        JsonGenerator json = json();
        for (EntityChange change : changes) {
            json.writeStartObject();
            writeType(json, change.type());
            json.writeStringField("id", change.id());
            json.writeStringField("op", change.op().word());
            writeImage("before", change.before());
            writeImage("after", change.after());
            json.writeEndObject();
        }
    }

    /** The fields of a block, up to the start of its changes. */
    void beginBlock(FeedBlock block) throws IOException {
        writeCause(json(), block.cause());
        if (block.schema() != null) {
            writeSchema(json(), block.schema());
        }
        json().writeArrayFieldStart("changes");
    }

    void endBlock(boolean isComplete) throws IOException {
        json().writeEndArray();
        json().writeBooleanField("complete", isComplete);
    }

    static void writeCause(JsonGenerator json, Commit commit) throws IOException {
        json.writeObjectFieldStart("cause");
        json.writeStringField("graph_commit_id", commit.id());
        Wire.writeOptional(json, "parent_commit_id", commit.parent());
        Wire.writeOptional(json, "merged_parent_commit_id", commit.mergedParent());
        json.writeStringField("authored_branch", commit.branch());
        Wire.writeOptional(json, "actor_id", commit.actor());
        json.writeNumberField("authored_at", commit.createdAtMicros());
        json.writeEndObject();
    }

    private static void writeSchema(JsonGenerator json, SchemaStep step) throws IOException {
        json.writeObjectFieldStart("schema");
        json.writeStringField("schema_source", step.catalog().source());
        json.writeArrayFieldStart("renames");
        for (SchemaStep.Rename rename : step.renames()) {
            json.writeStartObject();
            writeType(json, rename.type());
            Wire.writeOptional(json, "property", rename.property());
            json.writeStringField("from", rename.from());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeType(JsonGenerator json, EntityType type) throws IOException {
        json.writeStringField("kind", type.kind());
        json.writeObjectFieldStart("type");
        json.writeStringField("id", Integer.toString(type.id()));
        json.writeStringField("name", type.name());
        json.writeEndObject();
    }

    private void writeImage(String key, @Nullable Image image) throws IOException {
        if (image == null) {
            return;
        }
        JsonGenerator json = json();
        json.writeObjectFieldStart(key);
        ImageJson.writeFields(json, image.type(), image::stored, this::writeValue);
        if (blobs != ChangeQuery.Blobs.DESCRIBE && hasMediaTypes(image)) {
            writeMediaTypes(json, image);
        }
        json.writeEndObject();
    }

    private void writeValue(Property column, @Nullable Object stored) throws IOException {
        if (stored instanceof BlobValue.Managed blob && blobs == ChangeQuery.Blobs.DESCRIBE) {
            ImageJson.describe(json(), blob);
        } else {
            pieces.writeValue(stored, column.type());
        }
    }

    private static boolean hasMediaTypes(Image image) {
        for (Property property : image.type().properties()) {
            if (image.stored(property) instanceof BlobValue.Managed blob && blob.mediaType() != null) {
                return true;
            }
        }
        return false;
    }

    private static void writeMediaTypes(JsonGenerator json, Image image) throws IOException {
        json.writeObjectFieldStart("media_types");
        for (Property property : image.type().properties()) {
            if (image.stored(property) instanceof BlobValue.Managed blob) {
                Wire.writeOptional(json, property.name(), blob.mediaType());
            }
        }
        json.writeEndObject();
    }
}
