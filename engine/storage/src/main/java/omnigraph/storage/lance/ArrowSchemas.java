package omnigraph.storage.lance;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.ArrowTypes;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The Arrow form of a type's columns. Lance matches files to a schema by field id, so those are computed from property
 * ids, and a file fits every later schema of its table.
 */
final class ArrowSchemas {
    /** A property's fields: its leaves, which hold data, and before them the list or struct around them, if any. */
    private static final int FIELD_IDS_PER_PROPERTY = 8;

    private static final String FIELD_ID = "lance:field_id";

    private ArrowSchemas() {}

    static Schema of(List<Property> columns) {
        return new Schema(columns.stream().map(ArrowSchemas::field).toList());
    }

    /** How many of a file's physical columns a property takes. */
    static int leaves(ValueType type) {
        return type == Scalar.BLOB ? BlobField.values().length : 1;
    }

    static int leafId(int property, int leaf) {
        return parentId(property) + 1 + leaf;
    }

    static int propertyOf(int fieldId) {
        return fieldId / FIELD_IDS_PER_PROPERTY;
    }

    private static int parentId(int property) {
        return Math.multiplyExact(property, FIELD_IDS_PER_PROPERTY);
    }

    private static Field field(Property property) {
        int parent = parentId(property.id());
        int leaf = leafId(property.id(), 0);
        String name = name(property);
        // The engine enforces required properties. To Lance all are nullable, since an old file may lack any.
        boolean nullable = !property.isSystem();
        return switch (property.type()) {
            case Scalar scalar
            when scalar == Scalar.BLOB ->
                field(name, parent, nullable, ArrowTypes.of(scalar), blobFields(property.id()));
            case Scalar scalar -> field(name, leaf, nullable, ArrowTypes.of(scalar), List.of());
            case ValueType.EnumOf _ -> field(name, leaf, nullable, ArrowTypes.of(Scalar.STRING), List.of());
            case ValueType.ListOf(Scalar element) -> list(name, parent, child("item", leaf, element));
            // Lance stores a vector as one leaf, without a field for its elements.
            case ValueType.VectorOf(int dimension) ->
                field(
                        name,
                        leaf,
                        nullable,
                        new ArrowType.FixedSizeList(dimension),
                        List.of(Field.nullable("item", ArrowTypes.of(Scalar.F32))));
        };
    }

    /** A declared property may be spelled like a system column, but no declared name has a hyphen. */
    static String name(Property property) {
        if (property.isSystem()) {
            return property.name().replace("@", "__");
        }
        return property.name().startsWith("__") ? property.name() + "-" + property.id() : property.name();
    }

    private static List<Field> blobFields(int property) {
        return BlobField.ALL.stream()
                .map(part -> child(part.fieldName(), leafId(property, part.position()), part.type()))
                .toList();
    }

    /** Lance's default layout writes a file that it cannot read when 65,536 null or empty lists precede full ones. */
    private static Field list(String name, int id, Field item) {
        Map<String, String> metadata =
                Map.of(FIELD_ID, Integer.toString(id), "lance-encoding:structural-encoding", "fullzip");
        return new Field(name, new FieldType(true, new ArrowType.List(), null, metadata), List.of(item));
    }

    private static Field child(String name, int id, Scalar type) {
        return field(name, id, true, ArrowTypes.of(type), List.of());
    }

    private static Field field(String name, int id, boolean nullable, ArrowType type, List<Field> children) {
        return new Field(name, new FieldType(nullable, type, null, Map.of(FIELD_ID, Integer.toString(id))), children);
    }
}
