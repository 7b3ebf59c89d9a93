package omnigraph.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A cursor over the JSON body of a read. It relies on {@code rows} following the fields that describe them. */
final class ReadBody {
    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final JsonParser parser;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, String> fields = new HashMap<>();

    ReadBody(InputStream body) throws IOException {
        parser = JSON.createParser(body);
        parser.nextToken();
        for (String field = parser.nextFieldName(); !"rows".equals(field); field = parser.nextFieldName()) {
            parser.nextToken();
            if (Objects.requireNonNull(field, "the body has no rows").equals("columns")) {
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    columns.add(parser.getText());
                }
            } else {
                fields.put(field, json());
            }
        }
        parser.nextToken();
    }

    List<String> columns() {
        return columns;
    }

    /** The JSON text of a field that came before the rows. */
    String field(String name) {
        return fields.getOrDefault(name, "null");
    }

    /** Whether an approximate search chose the rows. */
    boolean isApproximate() {
        return field("ranking").contains("\"exhaustive\":false");
    }

    /** Moves to the next row, which must then be read once, by {@link #cells} or {@link #json}. */
    boolean nextRow() throws IOException {
        return parser.nextToken() == JsonToken.START_OBJECT;
    }

    List<Cell> cells() throws IOException {
        var cells = new ArrayList<>(Collections.nCopies(columns.size(), Cell.NULL));
        for (String column; (column = parser.nextFieldName()) != null; ) {
            JsonToken token = parser.nextToken();
            String text = token.isScalarValue() ? parser.getText() : json();
            cells.set(columns.indexOf(column), new Cell(text, token.isNumeric() ? Cell.Kind.NUMBER : Cell.Kind.TEXT));
        }
        return cells;
    }

    String json() throws IOException {
        return json(parser);
    }

    /** The current value as JSON. Numbers keep their spelling, which Jackson's own copying would change. */
    static String json(JsonParser parser) throws IOException {
        var text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
            } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }
}
