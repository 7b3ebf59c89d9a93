package omnigraph.graph.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.JsonStrings;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.result.RowsJson;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;

/**
 * Writes the rows of one type as lines of a load. Values are spelled as query results spell them. All that lies between
 * values is the same in every row, and is copied instead of generated.
 */
final class RecordWriter {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);
    private static final List<String> SYSTEM_KEYS = List.of("id", "from", "to");
    private static final byte[] MEDIA_TYPES = utf8(",\"media_types\":{");
    private static final byte[] DATA = utf8(",\"data\":{");
    private static final byte[] END = utf8("}}\n");

    private final Text text;
    private final JsonGenerator values;
    private final byte[] start;

    /** For each column a comma, its key and a colon. */
    private final byte[][] keys;

    private final int systemColumns;
    private final int[] blobColumns;

    RecordWriter(EntityType type, Text text) throws IOException {
        List<Property> columns = type.columns();
        this.text = text;
        values = JSON.createGenerator(text);
        start = utf8(
                (type instanceof EntityType.EdgeType ? "{\"edge\":" : "{\"type\":") + JsonStrings.quote(type.name()));
        systemColumns = columns.size() - type.properties().size();
        keys = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        i < systemColumns ? SYSTEM_KEYS.get(i) : columns.get(i).name())
                .map(key -> utf8(',' + JsonStrings.quote(key) + ':'))
                .toArray(byte[][]::new);
        blobColumns = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type() == Scalar.BLOB)
                .toArray();
    }

    void write(Column[] columns, int row) throws IOException {
        text.write(start);
        for (int position = 0; position < systemColumns; position++) {
            text.write(keys[position]);
            writeValue(columns[position], row);
        }
        writeMediaTypes(columns, row);
        text.write(DATA);
        boolean first = true;
        for (int position = systemColumns; position < columns.length; position++) {
            if (!columns[position].isNull(row)) {
                writeKey(position, first);
                writeValue(columns[position], row);
                first = false;
            }
        }
        text.write(END);
    }

    private void writeKey(int position, boolean first) {
        int from = first ? 1 : 0;
        text.write(keys[position], from, keys[position].length - from);
    }

    private void writeValue(Column column, int row) throws IOException {
        if (column instanceof TextColumn texts && text.quoteIfPlain(texts.utf8(), texts.start(row), texts.end(row))) {
            return;
        }
        if (column.type() == Scalar.BLOB && column.get(row) instanceof BlobValue blob) {
            text.writeBlob(blob);
        } else {
            RowsJson.writeCell(column, row, values);
            values.flush();
        }
    }

    private void writeMediaTypes(Column[] columns, int row) {
        boolean first = true;
        for (int position : blobColumns) {
            if (columns[position].get(row) instanceof BlobValue.Managed blob && blob.mediaType() != null) {
                if (first) {
                    text.write(MEDIA_TYPES);
                }
                writeKey(position, first);
                text.write(utf8(JsonStrings.quote(blob.mediaType())));
                first = false;
            }
        }
        if (!first) {
            text.write('}');
        }
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
