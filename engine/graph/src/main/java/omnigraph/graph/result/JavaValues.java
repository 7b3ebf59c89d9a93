package omnigraph.graph.result;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.result.ResultShape.Member;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** Turns stored values into the objects that a Java program expects. */
public final class JavaValues {
    private JavaValues() {}

    static Map<String, @Nullable Object> row(RowBatch batch, int row) {
        return object(batch.shape.members, batch, 0, row);
    }

    private static Map<String, @Nullable Object> object(Member[] members, RowBatch batch, int firstColumn, int row) {
        Map<String, @Nullable Object> object = LinkedHashMap.newLinkedHashMap(members.length);
        int next = firstColumn;
        for (Member member : members) {
            if (member.fields.length > 0) {
                object.put(member.name.getValue(), object(member.fields, batch, next, row));
                next += member.fields.length;
            } else {
                Column column = batch.column(next++);
                Object stored = column.get(row);
                object.put(member.name.getValue(), stored == null ? null : value(stored, column.type()));
            }
        }
        return object;
    }

    public static Object value(Object stored, ValueType type) {
        return switch (type) {
            case ValueType.EnumOf _ -> stored;
            case ValueType.VectorOf _ -> ((float[]) stored).clone();
            case ValueType.ListOf(var element) ->
                ((List<?>) stored).stream().map(each -> value(each, element)).toList();
            case Scalar scalar ->
                switch (scalar) {
                    case STRING, BOOL, I64, U32, F64, BLOB -> stored;
                    case I32 -> ((Long) stored).intValue();
                    case U64 -> new BigInteger(Long.toUnsignedString((Long) stored));
                    case F32 -> ((Double) stored).floatValue();
                    case DATE -> LocalDate.ofEpochDay((Long) stored);
                    case DATE_TIME -> Instant.ofEpochMilli((Long) stored);
                };
        };
    }
}
