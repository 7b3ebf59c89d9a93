package omnigraph.graph.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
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
    private static final int ETAG_BYTES = 16;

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

    /** Depends on which cell this is and on the content alone, so no rename, fold or replica changes it. */
    private String etag(BlobValue.Managed value) {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(property.id()).array());
        digest.update(value.sha256().getBytes(UTF_8));
        return HexFormat.of().formatHex(digest.digest(id.getBytes(UTF_8)), 0, ETAG_BYTES);
    }
}
