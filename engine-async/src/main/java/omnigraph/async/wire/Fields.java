package omnigraph.async.wire;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The keys of a request body. A key set to null is the same as one left out. */
public record Fields(Map<String, @Nullable Object> values) {

    public static Fields parse(byte[] body, List<String> known) {
        return of(Json.parseObject(body, "the request body"), "the request body", known);
    }

    /** The same for a body that may be left out. */
    public static Fields parseOptional(byte[] body, List<String> known) {
        return body.length == 0 ? new Fields(Map.of()) : parse(body, known);
    }

    @SuppressWarnings("unchecked") // The parser makes no other kind of map.
    static Fields of(@Nullable Object object, String what, List<String> known) {
        if (!(object instanceof Map<?, ?> values)) {
            throw GraphException.invalidInput(what + " must be a JSON object");
        }
        for (Object key : values.keySet()) {
            if (!known.contains((String) key)) {
                throw GraphException.invalidInput(
                        what + " has the unknown key '" + key + "'; it takes " + String.join(", ", known));
            }
        }
        return new Fields((Map<String, @Nullable Object>) values);
    }

    public boolean flag(String key) {
        Object value = values.get(key);
        if (value != null && !(value instanceof Boolean)) {
            throw GraphException.invalidInput("'" + key + "' must be true or false");
        }
        return value != null && (Boolean) value;
    }

    List<?> list(String key) {
        if (values.get(key) instanceof List<?> list) {
            return list;
        }
        throw GraphException.invalidInput("the request body needs a JSON array '" + key + "'");
    }

    public String requiredText(String key) {
        String text = text(key);
        if (text == null) {
            throw GraphException.invalidInput("the request body needs the key '" + key + "'");
        }
        return text;
    }

    public @Nullable String text(String key) {
        Object value = values.get(key);
        if (value != null && !(value instanceof String)) {
            throw GraphException.invalidInput("'" + key + "' must be a JSON string");
        }
        return (String) value;
    }

    @SuppressWarnings("unchecked") // The parser makes no other kind of map.
    public Map<String, @Nullable Object> object(String key) {
        Object value = values.get(key);
        if (value != null && !(value instanceof Map)) {
            throw GraphException.invalidInput("'" + key + "' must be a JSON object");
        }
        return value == null ? Map.of() : (Map<String, @Nullable Object>) value;
    }

    public List<String> texts(String key) {
        Object value = values.get(key);
        if (value == null) {
            return List.of();
        }
        if (value instanceof List<?> list && list.stream().allMatch(String.class::isInstance)) {
            return list.stream().map(String.class::cast).toList();
        }
        throw GraphException.invalidInput("'" + key + "' must be a JSON array of strings");
    }
}
