package omnigraph.graph.load;

import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.arrow.ArrowArray;
import omnigraph.graph.arrow.ArrowReader;
import omnigraph.graph.write.BlobIntake;

/** Cuts the record batches of an Arrow stream into stretches of rows for the {@link Pipeline}. */
final class ArrowBatches {
    /** A batch beyond this is let go before the next is read, so that a load holds one large batch and not two. */
    private static final int SHARED_BYTES = 4 << 20;

    private final LoadFormat.Arrow format;
    private final ArrowReader reader;
    private final ArrowLayout layout;
    private final Pipeline pipeline;
    private final long recordMaxBytes;
    private final long sourceMaxBytes;
    /** A row takes a cell in every column of its type, however few of them the stream has. */
    private final int cellBytes;
    /** A fetch could hold up the parsers that all loads share. */
    private final boolean mayFetch;

    private long rows;
    private long decodedBytes;

    ArrowBatches(
            LoadFormat.Arrow format,
            EntityType type,
            InputStream source,
            BlobIntake blobs,
            GraphOptions settings,
            Pipeline pipeline) {
        this.format = format;
        this.pipeline = pipeline;
        recordMaxBytes = settings.recordMaxBytes();
        sourceMaxBytes = settings.sourceMaxBytes();
        reader = new ArrowReader(source, recordMaxBytes);
        layout = new ArrowLayout(type, reader.columnNames(), blobs);
        cellBytes = Long.BYTES * type.columns().size();
        mayFetch = settings.externalBlobs().areAllowed() && layout.hasBlobs();
    }

    void read(LoadMode mode) {
        while (readBatch()) {
            // Each call lets go of its batch.
        }
        pipeline.drain();
        if (format.rows() != null && format.rows() != rows) {
            throw GraphException.invalidInput("%d rows were announced, but %d came".formatted(format.rows(), rows));
        }
        if (rows == 0 && mode == LoadMode.OVERWRITE) {
            throw GraphException.invalidInput("an overwrite needs at least one row; to empty a type, use a delete");
        }
    }

    private boolean readBatch() {
        ArrowReader.Batch next = reader.next();
        if (next == null) {
            return false;
        }
        for (int from = 0; from < next.rows(); ) {
            from = parseSome(next, from);
        }
        rows += next.rows();
        if (next.bytes() > SHARED_BYTES) {
            pipeline.drain();
        }
        return true;
    }

    /** Returns the first row that it left. */
    private int parseSome(ArrowReader.Batch records, int from) {
        int end = from;
        long bytes = 0;
        while (end < records.rows() && bytes < Input.CHUNK_BYTES) {
            bytes += cellBytes + decodedBytes(records.columns(), end++);
        }
        int to = end;
        Consumer<Batch> parser = batch -> layout.read(records.columns(), from, to, batch);
        pipeline.parse(bytes, mayFetch || rows + from == 0, parser);
        return to;
    }

    /** Dictionaries and views can repeat a long value at no cost, so the limits apply to what rows stand for. */
    private long decodedBytes(List<ArrowArray> columns, int row) {
        long bytes = 0;
        for (ArrowArray column : columns) {
            bytes += column.bytes(row);
        }
        decodedBytes += bytes;
        if (bytes > recordMaxBytes) {
            throw RecordLimit.exceeded(recordMaxBytes, bytes).at("row " + (rows + row + 1));
        }
        if (decodedBytes > sourceMaxBytes) {
            throw GraphException.limitExceeded("load_source_max_bytes", sourceMaxBytes, decodedBytes);
        }
        return bytes;
    }
}
