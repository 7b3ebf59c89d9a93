package omnigraph.graph.result;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.type.Floats;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Temporals;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.result.ResultShape.Member;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.TextColumn;

/**
 * Writes each row as a JSON object that leaves out its nulls. Text is copied without being decoded, so the generator
 * must be one that writes bytes.
 */
public final class RowsJson {
    private RowsJson() {}

    /** Writes the remaining rows as an array, and counts them. */
    public static long writeArray(Rows rows, JsonGenerator json) throws IOException {
        long count = 0;
        json.writeStartArray();
        for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
            write(batch, json);
            count += batch.size();
        }
        json.writeEndArray();
        return count;
    }

    public static void write(RowBatch batch, JsonGenerator json) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            writeObject(batch.shape.members, batch, 0, row, json);
        }
    }

    private static void writeObject(Member[] members, RowBatch batch, int firstColumn, int row, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        int next = firstColumn;
        for (Member member : members) {
            if (member.fields.length > 0) {
                json.writeFieldName(member.name);
                writeObject(member.fields, batch, next, row, json);
                next += member.fields.length;
            } else {
                Column column = batch.column(next++);
                if (!column.isNull(row)) {
                    json.writeFieldName(member.name);
                    writeCell(column, row, json);
                }
            }
        }
        json.writeEndObject();
    }

    /** One value, which is neither null nor a Blob. */
    public static void writeCell(Column column, int row, JsonGenerator json) throws IOException {
        if (column instanceof TextColumn text) {
            json.writeUTF8String(text.utf8(), text.start(row), text.end(row) - text.start(row));
        } else if (column instanceof LongColumn longs) {
            writeLong(longs.values()[row], column.type(), json);
        } else if (column instanceof DoubleColumn doubles) {
            writeFloat(doubles.values()[row], (Scalar) column.type(), json);
        } else {
            writeArray(Objects.requireNonNull(column.get(row)), column.type(), json);
        }
    }

    private static void writeArray(Object stored, ValueType type, JsonGenerator json) throws IOException {
        json.writeStartArray();
        if (type instanceof ValueType.ListOf(var elementType)) {
            for (Object element : (List<?>) stored) {
                switch (element) {
                    case Long number -> writeLong(number, elementType, json);
                    case Double number -> writeFloat(number, elementType, json);
                    case Boolean flag -> json.writeBoolean(flag);
                    case Object text -> json.writeString((String) text);
                }
            }
        } else {
            for (float element : (float[]) stored) {
                writeFloat(element, Scalar.F32, json);
            }
        }
        json.writeEndArray();
    }

    private static void writeLong(long value, ValueType type, JsonGenerator json) throws IOException {
        if (type == Scalar.BOOL) {
            json.writeBoolean(value != 0);
        } else if (type == Scalar.DATE) {
            json.writeString(Temporals.formatDate(value));
        } else if (type == Scalar.DATE_TIME) {
            json.writeString(Temporals.formatDateTime(value));
        } else if (type == Scalar.U64 && value < 0) {
            json.writeNumber(Long.toUnsignedString(value));
        } else {
            json.writeNumber(value);
        }
    }

    /** Stored floats are finite, but their sum need not be. */
    private static void writeFloat(double value, Scalar type, JsonGenerator json) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumber(Floats.format(value, type));
        } else {
            json.writeNull();
        }
    }
}
