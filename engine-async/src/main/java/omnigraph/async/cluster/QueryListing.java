package omnigraph.async.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;
import java.util.Locale;
import omnigraph.async.wire.Wire;
import omnigraph.cluster.StoredQuery;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** The stored queries of a graph, with what a caller needs in order to run them. */
public record QueryListing(Collection<StoredQuery> queries) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("queries");
        for (StoredQuery query : queries) {
            json.writeStartObject();
            json.writeStringField("name", query.name());
            json.writeStringField("tool_name", query.name());
            Wire.writeOptional(json, "description", query.description());
            Wire.writeOptional(json, "instruction", query.instruction());
            json.writeBooleanField("mutation", query.mutation());
            json.writeArrayFieldStart("params");
            for (Expr.Parameter parameter : query.parameters()) {
                write(json, parameter);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void write(JsonGenerator json, Expr.Parameter parameter) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", parameter.name());
        json.writeStringField("kind", kind(parameter.type()));
        json.writeBooleanField("nullable", parameter.nullable());
        if (parameter.type() instanceof ValueType.ListOf(var item)) {
            json.writeStringField("item_kind", kind(item));
        } else if (parameter.type() instanceof ValueType.VectorOf(int dimension)) {
            json.writeNumberField("vector_dim", dimension);
        }
        json.writeEndObject();
    }

    private static String kind(ValueType type) {
        return switch (type) {
            case ValueType.EnumOf _ -> "string";
            case ValueType.ListOf _ -> "list";
            case ValueType.VectorOf _ -> "vector";
            default -> kind((Scalar) type);
        };
    }

    private static String kind(Scalar scalar) {
        return switch (scalar) {
            case I32, U32 -> "int";
            case I64, U64 -> "bigint";
            case F32, F64 -> "float";
            case STRING, BOOL, DATE, DATE_TIME, BLOB -> scalar.toString().toLowerCase(Locale.ROOT);
        };
    }
}
