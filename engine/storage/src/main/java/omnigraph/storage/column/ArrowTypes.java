package omnigraph.storage.column;

import omnigraph.compiler.type.Scalar;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The Arrow type of each scalar, in data files and in results alike. */
public final class ArrowTypes {
    private ArrowTypes() {}

    public static ArrowType of(Scalar scalar) {
        return switch (scalar) {
            case STRING -> new ArrowType.Utf8();
            case BOOL -> new ArrowType.Bool();
            case I32 -> new ArrowType.Int(Integer.SIZE, true);
            case I64 -> new ArrowType.Int(Long.SIZE, true);
            case U32 -> new ArrowType.Int(Integer.SIZE, false);
            case U64 -> new ArrowType.Int(Long.SIZE, false);
            case F32 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case F64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case DATE_TIME -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
            case BLOB -> new ArrowType.Struct();
        };
    }
}
