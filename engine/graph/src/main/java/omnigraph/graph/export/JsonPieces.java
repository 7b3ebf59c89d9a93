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

/**
 * Any JSON with values as an export spells them. A part is written whole, but for its Blobs, and then taken in pieces.
 * Between two documents it holds no buffer.
 */
public final class JsonPieces implements AutoCloseable {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);
    private static final int PIECE_BYTES = 64 << 10;

    private final Text text = new Text();
    private final Pieces pieces;
    private final Map<ValueType, Column> cells = new HashMap<>();
    private @Nullable JsonGenerator generator;

    public JsonPieces(BlobStore blobs) {
        pieces = new Pieces(text, blobs, PIECE_BYTES);
    }

    /** Good until the next {@link #flush}. */
    public JsonGenerator json() throws IOException {
        if (generator == null) {
            generator = JSON.createGenerator(text);
        }
        return generator;
    }

    public void writeValue(@Nullable Object stored, ValueType type) throws IOException {
        JsonGenerator json = json();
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

    /** Ends a part. Write no more until it is drained. */
    public void flush() throws IOException {
        cells.clear();
        JsonGenerator json = json();
        json.flush();
        if (json.getOutputContext().inRoot()) {
            json.close();
            generator = null;
        }
    }

    /** About the most heap that this part holds from now on. */
    public long memoryBytes() {
        return text.array.length + text.weight() - text.length + (text.gaps.isEmpty() ? 0 : 2L * PIECE_BYTES);
    }

    /** The caller owns the bytes. */
    public byte[] next() {
        byte[] piece = pieces.next();
        if (pieces.isDrained()) {
            pieces.reset();
            text.array = new byte[0];
        }
        return piece;
    }

    /** Whether the rest of this part may have to read a Blob. */
    public boolean needsBlobs() {
        return !text.gaps.isEmpty();
    }

    public boolean isDrained() {
        return pieces.isDrained();
    }

    @Override
    public void close() {
        pieces.close();
    }
}
