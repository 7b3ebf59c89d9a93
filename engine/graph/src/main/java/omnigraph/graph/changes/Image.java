package omnigraph.graph.changes;

import java.util.LinkedHashMap;
import java.util.Map;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.result.JavaValues;
import omnigraph.graph.table.Change;
import org.jspecify.annotations.Nullable;

/** An entity as one commit had it, under that commit's schema. A Blob is its descriptor, never its bytes. */
public final class Image {
    private final EntityType type;
    private final @Nullable Object[] row;

    Image(EntityType type, @Nullable Object[] row) {
        this.type = type;
        this.row = row;
    }

    public EntityType type() {
        return type;
    }

    /** Every declared property by name, nulls included, as a query would give it. */
    public Map<String, @Nullable Object> properties() {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (Property property : type.properties()) {
            Object stored = stored(property);
            properties.put(property.name(), stored == null ? null : JavaValues.value(stored, property.type()));
        }
        return properties;
    }

    /** The id of an edge's source. */
    public String from() {
        return String.valueOf(stored(Property.SOURCE));
    }

    /** The id of an edge's target. */
    public String to() {
        return String.valueOf(stored(Property.TARGET));
    }

    /** The value as a table holds it. */
    public @Nullable Object stored(Property column) {
        return row[type.position(column)];
    }

    @Nullable
    Object stored(int position) {
        return row[position];
    }

    /** About what it takes on the heap, and what its Blobs would. */
    long bytes() {
        long bytes = Change.bytes(row);
        for (Object value : row) {
            bytes += value instanceof BlobValue.Managed blob ? blob.length() : 0;
        }
        return bytes;
    }

    @Override
    public String toString() {
        return properties().toString();
    }
}
