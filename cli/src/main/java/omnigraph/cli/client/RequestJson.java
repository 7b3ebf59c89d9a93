package omnigraph.cli.client;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import omnigraph.async.wire.Wire;
import org.jspecify.annotations.Nullable;

/** The body of a request, built key by key. A key whose value is null is left out. */
final class RequestJson implements Wire {
    private final List<Wire> fields = new ArrayList<>();

    RequestJson put(Wire more) {
        fields.add(more);
        return this;
    }

    RequestJson put(String key, @Nullable Object value) {
        return value == null
                ? this
                : put(json -> {
                    json.writeFieldName(key);
                    write(json, value);
                });
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        for (Wire field : fields) {
            field.writeFields(json);
        }
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        switch (value) {
            case Map<?, ?> object -> {
                json.writeStartObject();
                for (var field : object.entrySet()) {
                    json.writeFieldName(field.getKey().toString());
                    write(json, field.getValue());
                }
                json.writeEndObject();
            }
            case Collection<?> items -> {
                json.writeStartArray();
                for (Object item : items) {
                    write(json, item);
                }
                json.writeEndArray();
            }
            // It was parsed from a number that is too large, and Jackson would write it as a string.
            case Double huge when huge.isInfinite() -> json.writeNumber(huge > 0 ? "1e999" : "-1e999");
            case null, default -> json.writeObject(value);
        }
    }
}
