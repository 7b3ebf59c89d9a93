package omnigraph.graph.reference;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * JSON as the reference reads it, and the form in which rows are compared: maps, lists, Strings, Booleans, a BigInteger
 * for a number written as an integer and a BigDecimal for one written as a float. So {@code 3} is not {@code 3.0}, an
 * F32 must have its own digits, and the sign of zero, on which the language is silent, does not count.
 */
final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static JsonNode tree(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** What the output must hold for a value of the reference. */
    static Object expected(Object value) {
        return switch (value) {
            case Long number -> BigInteger.valueOf(number);
            case Float number -> Values.shortest(number);
            case Double number -> Values.shortest(number);
            case LocalDate date -> date.toString();
            case Instant instant -> instant.toString().replace("Z", "");
            case List<?> list -> list.stream().map(Json::expected).toList();
            case Entity node -> {
                Map<String, Object> object = new LinkedHashMap<>(Map.of("@id", node.id()));
                node.table().properties().forEach((name, type) -> {
                    if (node.get(name) != null && !type.isBlobOrVector()) {
                        object.put(name, expected(node.get(name)));
                    }
                });
                yield object;
            }
            default -> value;
        };
    }

    /** The value at the parser's current token. */
    static Object actual(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_ARRAY -> {
                List<Object> list = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(actual(parser));
                }
                yield list;
            }
            case START_OBJECT -> {
                Map<String, Object> object = new LinkedHashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    object.put(name, actual(parser));
                }
                yield object;
            }
            case VALUE_NUMBER_INT -> parser.getBigIntegerValue();
            case VALUE_NUMBER_FLOAT ->
                parser.getText().matches("-?\\d+\\.\\d+(e-?\\d+)?")
                        ? parser.getDecimalValue().stripTrailingZeros()
                        : "misspelled float " + parser.getText();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getText();
        };
    }
}
