package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.async.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A JSON object of the HTTP API, as it was sent. A key whose value is null counts as absent. */
public final class Body implements Wire {
    private final byte[] bytes;

    /** Each value as JSON text, in order. */
    private final Map<String, String> fields = new LinkedHashMap<>();

    private Body(byte[] bytes) throws IOException {
        this.bytes = bytes;
        try (JsonParser json = ReadBody.JSON.createParser(bytes)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("its body is not a JSON object");
            }
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                fields.put(key, ReadBody.json(json));
            }
        }
    }

    public static Body parse(byte[] json) throws IOException {
        return new Body(json);
    }

    public static Body of(Wire value) {
        return ofValid(value.toJson());
    }

    public static Body ofValid(byte[] json) {
        try {
            return new Body(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean has(String key) {
        return !json(key).equals("null");
    }

    public String text(String key) {
        return plain(required(key));
    }

    public @Nullable String textOrNull(String key) {
        return has(key) ? text(key) : null;
    }

    public long number(String key) {
        return Long.parseLong(text(key));
    }

    public boolean flag(String key) {
        return json(key).equals("true");
    }

    public Body object(String key) {
        return ofValid(required(key).getBytes(UTF_8));
    }

    /** Empty if the key is absent, as are {@link #texts}. */
    public List<Body> objects(String key) {
        return items(key).stream().map(item -> ofValid(item.getBytes(UTF_8))).toList();
    }

    public List<String> texts(String key) {
        return items(key).stream().map(Body::plain).toList();
    }

    public Set<String> keys() {
        return fields.keySet();
    }

    /** The value as it was spelled. */
    String json(String key) {
        return fields.getOrDefault(key, "null");
    }

    @Override
    public byte[] toJson() {
        return bytes.clone();
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        for (var field : fields.entrySet()) {
            json.writeFieldName(field.getKey());
            json.writeRawValue(field.getValue());
        }
    }

    private String required(String key) {
        if (!has(key)) {
            throw new IllegalStateException("the answer lacks '" + key + "'");
        }
        return json(key);
    }

    private List<String> items(String key) {
        List<String> items = new ArrayList<>();
        try (JsonParser json = ReadBody.JSON.createParser(json(key))) {
            if (json.nextToken() == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(ReadBody.json(json));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return items;
    }

    private static String plain(String value) {
        try (JsonParser json = ReadBody.JSON.createParser(value)) {
            json.nextToken();
            return json.getText();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
