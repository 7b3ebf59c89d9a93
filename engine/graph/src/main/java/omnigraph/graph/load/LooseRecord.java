package omnigraph.graph.load;

import java.io.StringWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;

/** A JSONL record that no schema has judged. It is written again with its order, its digits and its texts unchanged. */
final class LooseRecord {
    private static final String DATA = "data";
    private static final Value NULL = new Value("null", false);

    /** A string's own text, or else JSON. */
    private record Value(String text, boolean isString) {}

    private final Map<String, Value> fields = new LinkedHashMap<>();
    private final Map<String, Value> data = new LinkedHashMap<>();

    /** Reads the object at whose start the parser stands. */
    LooseRecord(JsonParser parser) {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (!name.equals(DATA)) {
                add(fields, name, value(parser));
            } else if (token == JsonToken.START_OBJECT) {
                // It keeps its place among the fields.
                add(fields, name, NULL);
                for (String property = parser.nextName(); property != null; property = parser.nextName()) {
                    parser.nextToken();
                    add(data, property, value(parser));
                }
            } else {
                throw GraphException.invalidInput("\"data\" must be one JSON object");
            }
        }
        if (fields.containsKey("type") == fields.containsKey("edge")) {
            throw GraphException.invalidInput("a record needs one of \"type\" and \"edge\"");
        }
    }

    /** Null for an edge. */
    @Nullable
    String nodeType() {
        Value type = fields.get("type");
        return type == null ? null : type.text;
    }

    Set<String> properties() {
        return data.keySet();
    }

    /** As the file spells it, without quotes. The record's own id stands in for a property {@code id}. */
    String spelled(String property) {
        return data.getOrDefault(property, property.equals("id") ? fields.getOrDefault(property, NULL) : NULL).text;
    }

    boolean has(String property) {
        return !data.getOrDefault(property, NULL).equals(NULL);
    }

    @Nullable
    String string(String property) {
        Value value = data.getOrDefault(property, NULL);
        if (!value.isString && !value.equals(NULL)) {
            throw GraphException.invalidInput("property '%s' must be a string".formatted(property));
        }
        return value.isString ? value.text : null;
    }

    void set(String property, float[] vector) {
        data.put(property, new Value(Arrays.toString(vector).replace(" ", ""), false));
    }

    void remove(String property) {
        data.remove(property);
    }

    void write(JsonGenerator json) {
        json.writeStartObject();
        fields.forEach((name, value) -> {
            if (name.equals(DATA)) {
                json.writeObjectPropertyStart(DATA);
                data.forEach((property, member) -> write(json, property, member));
                json.writeEndObject();
            } else {
                write(json, name, value);
            }
        });
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, String name, Value value) {
        json.writeName(name);
        if (value.isString) {
            json.writeString(value.text);
        } else {
            json.writeRawValue(value.text);
        }
    }

    private static void add(Map<String, Value> members, String name, Value value) {
        if (members.put(name, value) != null) {
            throw GraphException.invalidInput(Values.describe(name) + " is given twice");
        }
    }

    private static Value value(JsonParser parser) {
        if (parser.currentToken().isScalarValue()) {
            return new Value(parser.getString(), parser.currentToken() == JsonToken.VALUE_STRING);
        }
        var text = new StringWriter();
        try (JsonGenerator json = JsonRecords.JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    json.writeNumber(parser.getString());
                } else {
                    json.copyCurrentEvent(parser);
                }
            } while (!json.streamWriteContext().inRoot() && parser.nextToken() != null);
        }
        return new Value(text.toString(), false);
    }
}
