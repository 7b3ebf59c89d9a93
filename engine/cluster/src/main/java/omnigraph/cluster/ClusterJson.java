package omnigraph.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import omnigraph.compiler.error.GraphException;

/** This package's records as JSON, with keys in snake case. Equal values give equal bytes. */
public final class ClusterJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private ClusterJson() {}

    /** Into an object that is open. */
    public static void writeFields(Record value, JsonGenerator json) throws IOException {
        for (Map.Entry<String, JsonNode> field : MAPPER.valueToTree(value).properties()) {
            json.writeFieldName(field.getKey());
            json.writeRawValue(field.getValue().toString());
        }
    }

    /** {@code what} names the text in an error. */
    public static <T extends Record> T read(byte[] json, Class<T> type, String what) {
        try {
            T value = MAPPER.readValue(json, type);
            if (value == null) {
                throw GraphException.invalidInput(what + " must be a JSON object");
            }
            return value;
        } catch (JsonMappingException e) {
            String keys = e.getPath().stream()
                    .map(step -> Objects.toString(step.getFieldName(), "[]"))
                    .collect(Collectors.joining("."));
            String problem = e.getCause() instanceof NullPointerException missing
                    ? Objects.toString(missing.getMessage(), "a value") + " is missing"
                    : "an unknown or repeated key, or a value of the wrong type";
            throw GraphException.invalidInput("%s is not valid at '%s': %s".formatted(what, keys, problem));
        } catch (IOException e) {
            throw GraphException.invalidInput(what + " is not valid JSON: " + e.getMessage());
        }
    }

    static String text(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String digest(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }
}
