package omnigraph.async.arrow;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.result.ResultColumn;
import omnigraph.storage.column.ArrowTypes;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow schema of a result. Every field is nullable. */
public final class ArrowSchema {
    private ArrowSchema() {}

    /** As the first message of a stream, from its marker on. */
    public static byte[] message(List<? extends ResultColumn> columns, Map<String, String> metadata) {
        return new Schema(fields(columns), metadata).serializeAsMessage();
    }

    private static List<Field> fields(List<? extends ResultColumn> columns) {
        return columns.stream()
                .map(column -> switch (column) {
                    case ResultColumn.Value(String name, ValueType type) -> field(name, type);
                    case ResultColumn.Node(String name, var fields) ->
                        nested(name, new ArrowType.Struct(), fields(fields));
                })
                .toList();
    }

    private static Field field(String name, ValueType type) {
        return switch (type) {
            case Scalar scalar
            when scalar == Scalar.BLOB -> nested(name, new ArrowType.Struct(), fields(BlobDescriptors.FIELDS));
            case Scalar scalar -> Field.nullable(name, ArrowTypes.of(scalar));
            case ValueType.EnumOf _ -> field(name, Scalar.STRING);
            case ValueType.ListOf(Scalar element) ->
                nested(name, new ArrowType.List(), List.of(field("item", element)));
            case ValueType.VectorOf(int dimension) ->
                nested(name, new ArrowType.FixedSizeList(dimension), List.of(field("item", Scalar.F32)));
        };
    }

    private static Field nested(String name, ArrowType type, List<Field> children) {
        return new Field(name, FieldType.nullable(type), children);
    }
}
