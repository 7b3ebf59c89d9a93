package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that travels as a JSON object. */
@FunctionalInterface
public interface Wire {
    void writeFields(JsonGenerator json) throws IOException;

    default byte[] toJson() {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.generator(bytes)) {
            write(json, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static void write(JsonGenerator json, Wire value) throws IOException {
        json.writeStartObject();
        value.writeFields(json);
        json.writeEndObject();
    }

    static void writeField(JsonGenerator json, String key, @Nullable Wire value) throws IOException {
        json.writeFieldName(key);
        if (value == null) {
            json.writeNull();
        } else {
            write(json, value);
        }
    }

    /** Leaves the key out when there is no text. */
    static void writeOptional(JsonGenerator json, String key, @Nullable String text) throws IOException {
        if (text != null) {
            json.writeStringField(key, text);
        }
    }

    static void writeTexts(JsonGenerator json, String key, List<String> texts) throws IOException {
        json.writeFieldName(key);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }
}
