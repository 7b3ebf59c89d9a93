package omnigraph.async;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.RankingJson;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.graph.result.ResultRanking;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import omnigraph.graph.result.RowsJson;
import org.jspecify.annotations.Nullable;

/** Writes the body of a read a piece at a time. The count follows the rows, since it is not known before. */
final class ResultJson implements ResultWriter {
    /** A result within this is sent whole. A piece ends with the first batch that passes it. */
    static final int PIECE_BYTES = 128 << 10;

    private static final SerializedString QUERY_NAME = new SerializedString("query_name");
    private static final SerializedString COMMIT_ID = new SerializedString("graph_commit_id");
    private static final SerializedString COLUMNS = new SerializedString("columns");
    private static final SerializedString ROWS = new SerializedString("rows");
    private static final SerializedString ROW_COUNT = new SerializedString("row_count");

    private final ByteArrayOutputStream piece = new ByteArrayOutputStream(0);
    private final JsonGenerator json = Json.generator(piece);
    private final Rows rows;
    private long rowCount;

    ResultJson(Rows rows, Target target, @Nullable String commitId) throws IOException {
        this.rows = rows;
        json.writeStartObject();
        json.writeFieldName(QUERY_NAME);
        json.writeString(rows.queryName());
        Wire.writeField(json, "target", target);
        json.writeFieldName(COMMIT_ID);
        json.writeString(commitId);
        writeStrings(COLUMNS, rows.columnNames());
        ResultRanking ranking = rows.ranking();
        if (ranking != null) {
            Wire.writeField(json, "ranking", new RankingJson(ranking));
        }
        json.writeFieldName(ROWS);
        json.writeStartArray();
    }

    @Override
    public Chunk next() throws IOException {
        for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
            RowsJson.write(batch, json);
            rowCount += batch.size();
            if (piece.size() >= PIECE_BYTES) {
                return take(false);
            }
        }
        json.writeEndArray();
        json.writeFieldName(ROW_COUNT);
        json.writeNumber(rowCount);
        json.writeEndObject();
        json.close();
        return take(true);
    }

    @Override
    public long memoryBytes() {
        return rows.memoryBytes();
    }

    private void writeStrings(SerializedString field, List<String> values) throws IOException {
        json.writeFieldName(field);
        json.writeStartArray();
        for (String value : values) {
            json.writeString(value);
        }
        json.writeEndArray();
    }

    private Chunk take(boolean last) {
        var chunk = new Chunk(piece.toByteArray(), last);
        piece.reset();
        return chunk;
    }
}
