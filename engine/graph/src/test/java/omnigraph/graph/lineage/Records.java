package omnigraph.graph.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The model's entities as the records of a load or an export. */
final class Records {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String BASE64 = "base64:";

    private Records() {}

    static InputStream write(Map<String, Map<String, String>> entities) {
        String lines = entities.entrySet().stream()
                .map(each -> record(each.getKey(), each.getValue()))
                .collect(joining("\n"));
        return new ByteArrayInputStream(lines.getBytes(UTF_8));
    }

    static Map<String, Map<String, String>> read(ByteArrayOutputStream export) throws IOException {
        var entities = new TreeMap<String, Map<String, String>>();
        for (String line : export.toString(UTF_8).lines().toList()) {
            JsonNode record = JSON.readTree(line);
            Map<String, String> values = new HashMap<>();
            record.path("data").properties().forEach(value -> {
                if (!value.getValue().isNull()) {
                    values.put(value.getKey(), decode(value.getValue().asText()));
                }
            });
            String id = record.has("edge")
                    ? record.get("from").asText() + ">" + record.get("to").asText()
                    : values.remove("name");
            if (entities.put(id, values) != null) {
                throw new AssertionError(id + " was exported twice");
            }
        }
        return entities;
    }

    private static String record(String id, Map<String, String> values) {
        ObjectNode record = JSON.createObjectNode();
        ObjectNode data;
        if (Content.isEdge(id)) {
            data = record.put("edge", "Knows")
                    .put("from", Content.ends(id).getFirst())
                    .put("to", Content.ends(id).getLast())
                    .putObject("data");
        } else {
            data = record.put("type", "Person").putObject("data").put("name", id);
        }
        values.forEach((column, value) -> {
            switch (column) {
                case "photo" -> data.put(column, BASE64 + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
                case "city", "email" -> data.put(column, value);
                default -> data.put(column, Integer.parseInt(value));
            }
        });
        return record.toString();
    }

    private static String decode(String value) {
        return value.startsWith(BASE64)
                ? new String(Base64.getDecoder().decode(value.substring(BASE64.length())), UTF_8)
                : value;
    }
}
