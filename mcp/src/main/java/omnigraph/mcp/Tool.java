package omnigraph.mcp;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** A tool as a client sees it. */
record Tool(String name, Effect effect, String description, List<Argument> arguments) implements Wire {
    enum Effect {
        READS,
        ADDS,
        /** It may replace or remove what is there. */
        CHANGES
    }

    /** A tool about one graph. {@code prepare} does all that needs no graph, once, however often the work is run. */
    record OnGraph(Tool tool, Function<Fields, Work> prepare) {}

    static Tool of(String name, Effect effect, String description, Argument... arguments) {
        return new Tool(name, effect, description, List.of(arguments));
    }

    OnGraph doing(Function<Fields, Work> prepare) {
        return new OnGraph(this, prepare);
    }

    Tool taking(List<Argument> others) {
        return new Tool(name, effect, description, others);
    }

    boolean writes() {
        return effect != Effect.READS;
    }

    /** A null is the same as an argument left out. */
    Fields check(Map<?, ?> given) {
        Map<String, @Nullable Object> values = new HashMap<>();
        given.forEach((key, value) -> {
            Argument argument = find((String) key);
            if (value != null) {
                values.put(argument.name(), argument.accept(value));
            }
        });
        for (Argument argument : arguments) {
            if (argument.isRequired() && !values.containsKey(argument.name())) {
                throw GraphException.invalidInput("%s needs the argument '%s'".formatted(name, argument.name()));
            }
        }
        return new Fields(values);
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("name", name);
        json.writeStringField("description", description);
        Wire.writeField(json, "inputSchema", this::writeSchema);
        Wire.writeField(json, "annotations", _ -> {
            json.writeBooleanField("readOnlyHint", effect == Effect.READS);
            json.writeBooleanField("destructiveHint", effect == Effect.CHANGES);
            json.writeBooleanField("idempotentHint", effect == Effect.READS);
            json.writeBooleanField("openWorldHint", false);
        });
    }

    private void writeSchema(JsonGenerator json) throws IOException {
        json.writeStringField("type", "object");
        json.writeObjectFieldStart("properties");
        for (Argument argument : arguments) {
            Wire.writeField(json, argument.name(), argument);
        }
        json.writeEndObject();
        Wire.writeTexts(
                json,
                "required",
                arguments.stream()
                        .filter(Argument::isRequired)
                        .map(Argument::name)
                        .toList());
        json.writeBooleanField("additionalProperties", false);
    }

    private Argument find(String key) {
        for (Argument argument : arguments) {
            if (argument.name().equals(key)) {
                return argument;
            }
        }
        String takes = arguments.stream().map(Argument::name).collect(Collectors.joining(", "));
        throw GraphException.invalidInput("%s has no argument %s; it takes %s"
                .formatted(name, Values.describe(key), takes.isEmpty() ? "none" : takes));
    }
}
