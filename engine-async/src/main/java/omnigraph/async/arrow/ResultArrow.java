package omnigraph.async.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.async.Chunk;
import omnigraph.async.ResultWriter;
import omnigraph.async.wire.RankingJson;
import omnigraph.async.wire.Target;
import omnigraph.graph.arrow.ArrowStream;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.ResultRanking;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;
import org.jspecify.annotations.Nullable;

/**
 * A read as an Arrow IPC stream, with a record batch in each piece.
 *
 * <p>Arrow's readers take a stream that stops between two messages for a whole one. So every piece but the last ends
 * with the marker that opens the next message, and a result that fails midway is unreadable wherever its bytes went.
 */
public final class ResultArrow implements ResultWriter {
    /** The executor's batches are joined until they pass this. */
    private static final int BATCH_BYTES = 256 << 10;

    private final Rows rows;
    private final List<ResultColumn.Value> leaves;
    /** What the next piece begins with. It ends with a marker. */
    private byte[] opening;

    private Column @Nullable [] joined;

    public ResultArrow(Rows rows, Target target, @Nullable String commitId) {
        this.rows = rows;
        leaves = rows.columns().stream()
                .flatMap(column -> switch (column) {
                    case ResultColumn.Value value -> Stream.of(value);
                    case ResultColumn.Node node -> node.fields().stream();
                })
                .toList();
        byte[] schema = ArrowSchema.message(rows.columns(), metadata(rows, target, commitId));
        opening = ByteBuffer.allocate(schema.length + Integer.BYTES)
                .put(schema)
                .putInt(ArrowStream.MARKER)
                .array();
    }

    @Override
    public Chunk next() {
        Column[] columns = emptyColumns();
        long bytes = 0;
        while (bytes < BATCH_BYTES) {
            RowBatch batch = rows.next();
            if (batch == null) {
                return piece(columns, true);
            }
            for (int i = 0; i < columns.length; i++) {
                columns[i].addAll(batch.column(i));
                bytes += weight(batch.column(i));
            }
        }
        return piece(columns, false);
    }

    @Override
    public long memoryBytes() {
        return rows.memoryBytes();
    }

    @Override
    public long bytesToSend(Chunk piece) {
        return ResultWriter.super.bytesToSend(piece)
                + Stream.of(requireNonNull(joined)).mapToLong(Column::bytes).sum();
    }

    private Column[] emptyColumns() {
        if (joined == null) {
            joined = leaves.stream().map(leaf -> Column.of(leaf.type(), 0)).toArray(Column[]::new);
        }
        Stream.of(joined).forEach(Column::clear);
        return joined;
    }

    private Chunk piece(Column[] columns, boolean last) {
        BatchMessage batch = columns[0].size() == 0 ? null : new BatchMessage(rows.columns(), columns);
        int size = opening.length + (batch == null ? 0 : batch.size() + Integer.BYTES) + (last ? Integer.BYTES : 0);
        // The length of zero that ends the stream is there already.
        ByteBuffer out = ByteBuffer.allocate(size).order(LITTLE_ENDIAN).put(opening);
        opening = new byte[0];
        if (batch != null) {
            batch.writeTo(out);
            out.putInt(ArrowStream.MARKER);
        }
        return new Chunk(out.array(), last);
    }

    /** The greater of what the values take here and in a message. */
    private static long weight(Column column) {
        long cells = (long) Long.BYTES * column.size();
        return cells
                + switch (column) {
                    case LongColumn _, DoubleColumn _ -> 0;
                    case TextColumn text -> text.start(text.size());
                    case VectorColumn vectors -> (long) Float.BYTES * vectors.dimension() * vectors.size();
                    case ObjectColumn objects -> objects.bytes();
                };
    }

    private static Map<String, String> metadata(Rows rows, Target target, @Nullable String commitId) {
        Map<String, String> metadata = new LinkedHashMap<>();
        metadata.put("omnigraph.query_name", rows.queryName());
        if (commitId != null) {
            metadata.put("omnigraph.graph_commit_id", commitId);
            if (target instanceof Target.Head(String branch)) {
                metadata.put("omnigraph.branch", branch);
            }
        }
        ResultRanking ranking = rows.ranking();
        if (ranking != null) {
            metadata.put("omnigraph.ranking", new String(new RankingJson(ranking).toJson(), UTF_8));
        }
        return metadata;
    }
}
