package omnigraph.graph.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import omnigraph.graph.result.RowsJson;
import omnigraph.storage.column.Column;

/** Writes the rows of one type as lines of a load. Values are spelled as query results spell them. */
final class RecordWriter {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);
    private static final List<String> SYSTEM_KEYS = List.of("id", "from", "to");
    private static final SerializableString DATA = new SerializedString("data");

    private final Text text;
    private final JsonGenerator json;
    private final SerializableString kind;
    private final SerializableString typeName;

    /** The key of each column. */
    private final SerializableString[] keys;

    private final int systemColumns;
    private final int[] blobColumns;

    RecordWriter(EntityType type, Text text) throws IOException {
        List<Property> columns = type.columns();
        this.text = text;
        json = JSON.createGenerator((OutputStream) text);
        kind = new SerializedString(type instanceof EntityType.EdgeType ? "edge" : "type");
        typeName = new SerializedString(type.name());
        systemColumns = columns.size() - type.properties().size();
        keys = IntStream.range(0, columns.size())
                .mapToObj(i -> new SerializedString(
                        i < systemColumns ? SYSTEM_KEYS.get(i) : columns.get(i).name()))
                .toArray(SerializableString[]::new);
        blobColumns = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type() == Scalar.BLOB)
                .toArray();
    }

    void write(Column[] columns, int row) throws IOException {
        json.writeStartObject();
        json.writeFieldName(kind);
        json.writeString(typeName);
        writeCells(columns, row, 0, systemColumns);
        writeMediaTypes(columns, row);
        json.writeFieldName(DATA);
        json.writeStartObject();
        writeCells(columns, row, systemColumns, columns.length);
        json.writeEndObject();
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
    }

    private void writeCells(Column[] columns, int row, int from, int to) throws IOException {
        for (int position = from; position < to; position++) {
            Column column = columns[position];
            if (!column.isNull(row)) {
                json.writeFieldName(keys[position]);
                if (column.type() == Scalar.BLOB && column.get(row) instanceof BlobValue blob) {
                    writeBlob(blob);
                } else {
                    RowsJson.writeCell(column, row, json);
                }
            }
        }
    }

    private void writeBlob(BlobValue value) throws IOException {
        switch (value) {
            case BlobValue.Managed blob -> {
                json.writeString(Values.BASE64_PREFIX);
                int closingQuote = text.length + json.getOutputBuffered() - 1;
                text.gaps.add(new Text.Gap(closingQuote, blob));
            }
            case BlobValue.External(String uri) -> json.writeString(uri);
            case BlobValue.Inline _ -> throw new IllegalStateException("a table holds no Blob's bytes");
        }
    }

    private void writeMediaTypes(Column[] columns, int row) throws IOException {
        boolean any = false;
        for (int position : blobColumns) {
            if (columns[position].get(row) instanceof BlobValue.Managed blob && blob.mediaType() != null) {
                if (!any) {
                    json.writeObjectFieldStart("media_types");
                    any = true;
                }
                json.writeFieldName(keys[position]);
                json.writeString(blob.mediaType());
            }
        }
        if (any) {
            json.writeEndObject();
        }
    }
}
