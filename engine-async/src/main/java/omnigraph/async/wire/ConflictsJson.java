package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.result.RowsJson;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** The conflicts of a merge, as fields of an error's body. */
public record ConflictsJson(MergeConflicts detail) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("merge_conflicts");
        for (MergeConflicts.Conflict conflict : detail.conflicts()) {
            json.writeStartObject();
            json.writeStringField("entity_kind", conflict.type().kind());
            json.writeStringField("type_name", conflict.type().name());
            Wire.writeOptional(json, "entity_id", conflict.entityId());
            json.writeStringField("kind", conflict.kind().word());
            json.writeStringField("message", conflict.message());
            if (conflict.values() instanceof MergeConflicts.Sides(var base, var source, var target)) {
                writeImage(json, "base", base);
                writeImage(json, "source", source);
                writeImage(json, "target", target);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        if (detail.truncated()) {
            json.writeBooleanField("merge_conflicts_truncated", true);
        }
    }

    private static void writeImage(JsonGenerator json, String side, MergeConflicts.@Nullable Image image)
            throws IOException {
        if (image == null) {
            json.writeNullField(side);
            return;
        }
        json.writeObjectFieldStart(side);
        ImageJson.writeFields(json, image.type(), image::value, (column, value) -> writeValue(json, column, value));
        json.writeEndObject();
    }

    /** A Blob may be of any size, so it is described. */
    private static void writeValue(JsonGenerator json, Property column, @Nullable Object value) throws IOException {

        switch (value) {
            case null -> json.writeNull();
            case BlobValue.External(String uri) -> json.writeString(uri);
            case BlobValue.Managed blob -> ImageJson.describe(json, blob);
            case Object stored -> {
                Column cell = Column.of(column.type(), 1);
                cell.add(stored);
                RowsJson.writeCell(cell, 0, json);
            }
        }
    }
}
