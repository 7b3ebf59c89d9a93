package omnigraph.graph.blob;

import java.util.Objects;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import org.jspecify.annotations.Nullable;

/** A selector, resolved against one head. */
public record CellAddress(TableReader table, int row, Property property, String id) {
    private static final int ETAG_HASH_CHARS = 32;

    public static CellAddress of(BlobSelector selector, Head head, Blocking blocking) {
        EntityType type = typeOf(selector, head.catalog());
        Property property = type.column(selector.property());
        if (property == null || property.type() != Scalar.BLOB) {
            throw GraphException.invalidInput(
                    "%s has no Blob property %s".formatted(type.name(), Values.describe(selector.property())));
        }
        TableReader table = head.reader(type, blocking);
        int row = table.find(Key.of(selector.id()));
        if (row == Table.NO_ROW) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND, "%s %s not found".formatted(type.name(), Values.describe(selector.id())));
        }
        return new CellAddress(table, row, property, selector.id());
    }

    private static EntityType typeOf(BlobSelector selector, Catalog catalog) {
        EntityType type = switch (selector.kind()) {
            case "node" -> catalog.node(selector.type());
            case "edge" -> catalog.edge(selector.type());
            default ->
                throw GraphException.invalidInput(
                        "entity must be node or edge, not " + Values.describe(selector.kind()));
        };
        if (type == null) {
            throw GraphException.invalidInput(
                    "there is no %s type %s".formatted(selector.kind(), Values.describe(selector.type())));
        }
        return type;
    }

    public EntityType type() {
        return table.table().type();
    }

    public BlobCell read() {
        return holding((BlobValue) table.value(property, row));
    }

    /** This cell, were it to hold the value. */
    BlobCell holding(@Nullable BlobValue value) {
        return new BlobCell(value, value instanceof BlobValue.Managed managed ? etag(managed) : null);
    }

    /**
     * Depends only on the cell, the content and its media type, so no rename, fold or replica changes it. Every read
     * needs it, so it reuses the stored hash. The rest need not resist collisions, as it only parts equal contents.
     */
    private String etag(BlobValue.Managed value) {
        int cell = 31 * (31 * property.id() + id.hashCode()) + Objects.hashCode(value.mediaType());
        return value.sha256().substring(0, ETAG_HASH_CHARS) + Integer.toHexString(cell);
    }
}
