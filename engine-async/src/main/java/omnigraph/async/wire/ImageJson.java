package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.function.Function;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import org.jspecify.annotations.Nullable;

/** An entity as a diff or a conflict shows it. */
public final class ImageJson {
    private ImageJson() {}

    public interface ValueWriter {
        void write(Property column, @Nullable Object stored) throws IOException;
    }

    /** As fields of the open object: an edge's endpoints, and every property. */
    public static void writeFields(
            JsonGenerator json, EntityType type, Function<Property, @Nullable Object> row, ValueWriter values)
            throws IOException {
        if (type instanceof EntityType.EdgeType) {
            json.writeObjectFieldStart("endpoints");
            json.writeStringField("from", String.valueOf(row.apply(Property.SOURCE)));
            json.writeStringField("to", String.valueOf(row.apply(Property.TARGET)));
            json.writeEndObject();
        }
        json.writeObjectFieldStart("properties");
        for (Property property : type.properties()) {
            json.writeFieldName(property.name());
            values.write(property, row.apply(property));
        }
        json.writeEndObject();
    }

    /** What stands for a Blob whose bytes are left out. */
    public static void describe(JsonGenerator json, BlobValue.Managed blob) throws IOException {
        json.writeStartObject();
        json.writeNumberField("size", blob.length());
        json.writeStringField("sha256", blob.sha256());
        Wire.writeOptional(json, "media_type", blob.mediaType());
        json.writeEndObject();
    }
}
