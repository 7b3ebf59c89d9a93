package omnigraph.graph.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.result.RowsJson;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** Any JSON with values as an export spells them. It is written whole, but for its Blobs, and then taken in pieces. */
public final class JsonPieces implements AutoCloseable {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);
    private static final int PIECE_BYTES = 64 << 10;

    private final Text text = new Text();
    private final Pieces pieces;
    private final JsonGenerator json;
    private final Map<ValueType, Column> cells = new HashMap<>();

    public JsonPieces(BlobStore blobs) throws IOException {
        pieces = new Pieces(text, blobs, PIECE_BYTES);
        json = JSON.createGenerator(text);
    }

    /** Close it before taking pieces. */
    public JsonGenerator json() {
        return json;
    }

    public void writeValue(@Nullable Object stored, ValueType type) throws IOException {
        if (stored == null) {
            json.writeNull();
        } else if (stored instanceof BlobValue blob) {
            // The generator must know that a value has been written.
            json.writeRawValue("");
            json.flush();
            text.writeBlob(blob);
        } else {
            Column cell = cells.computeIfAbsent(type, _ -> Column.of(type, 1));
            cell.clear();
            cell.add(stored);
            RowsJson.writeCell(cell, 0, json);
        }
    }

    /** About the most heap that it holds from now on. */
    public long memoryBytes() {
        return text.array.length + text.weight() - text.length + (text.gaps.isEmpty() ? 0 : 2L * PIECE_BYTES);
    }

    /** The caller owns the bytes. */
    public byte[] next() {
        return pieces.next();
    }

    public boolean isDone() {
        return pieces.isDrained();
    }

    @Override
    public void close() {
        pieces.close();
    }
}
