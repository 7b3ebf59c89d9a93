package omnigraph.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;

/**
 * One argument of a tool. As JSON it is its schema.
 *
 * @param choices the words that it takes, or none if it takes any. The operation checks them
 */
record Argument(String name, Kind kind, String description, boolean isRequired, List<String> choices) implements Wire {
    enum Kind {
        TEXT("string", "a string"),
        FLAG("boolean", "true or false"),
        COUNT("integer", "a whole number, 0 or more"),
        OBJECT("object", "a JSON object"),
        TEXTS("array", "an array of strings");

        private final String type;
        private final String wanted;

        Kind(String type, String wanted) {
            this.type = type;
            this.wanted = wanted;
        }
    }

    static Argument of(Kind kind, String name, String description, String... choices) {
        return new Argument(name, kind, description, false, List.of(choices));
    }

    static Argument text(String name, String description, String... choices) {
        return of(Kind.TEXT, name, description, choices);
    }

    Argument required() {
        return new Argument(name, kind, description, true, choices);
    }

    /** Some clients send every value as a string, so one is read as the JSON that it holds. A count becomes a Long. */
    Object accept(Object value) {
        Object meant = kind != Kind.TEXT && value instanceof String text ? unquote(text) : value;
        return switch (meant) {
            case String text when kind == Kind.TEXT -> text;
            case Boolean flag when kind == Kind.FLAG -> flag;
            case Integer count when kind == Kind.COUNT && count >= 0 -> count.longValue();
            case Long count when kind == Kind.COUNT && count >= 0 -> count;
            case Map<?, ?> object when kind == Kind.OBJECT -> object;
            case List<?> list when kind == Kind.TEXTS && list.stream().allMatch(String.class::isInstance) -> list;
            case String one when kind == Kind.TEXTS -> List.of(one);
            default -> throw GraphException.invalidInput("'%s' must be %s".formatted(name, kind.wanted));
        };
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("type", kind.type);
        json.writeStringField("description", description);
        switch (kind) {
            case TEXT -> writeChoices(json);
            case COUNT -> json.writeNumberField("minimum", 0);
            case TEXTS ->
                Wire.writeField(json, "items", _ -> {
                    json.writeStringField("type", Kind.TEXT.type);
                    writeChoices(json);
                });
            case OBJECT -> json.writeBooleanField("additionalProperties", true);
            case FLAG -> {}
        }
    }

    private void writeChoices(JsonGenerator json) throws IOException {
        if (!choices.isEmpty()) {
            Wire.writeTexts(json, "enum", choices);
        }
    }

    private Object unquote(String text) {
        if (kind == Kind.OBJECT) {
            return Json.parseObject(text.getBytes(UTF_8), "the string in '" + name + "'");
        }
        try {
            var holder = Json.parseObject(("{\"v\":" + text + "}").getBytes(UTF_8), name);
            Object value = holder.get("v");
            return value == null || holder.size() > 1 ? text : value;
        } catch (GraphException _) {
            return text;
        }
    }
}
