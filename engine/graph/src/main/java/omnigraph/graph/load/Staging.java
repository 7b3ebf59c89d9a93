package omnigraph.graph.load;

import java.io.InputStream;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.external.ExternalBlobs;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.BlobIntake;
import omnigraph.graph.write.RowBuffer;
import omnigraph.graph.write.WriteLimits;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/** Turns a load's input into rows and Blobs, which no later commit can make wrong unless it changes the schema. */
public final class Staging {
    /** Rows that all the loads of this process hold in memory. */
    private static final AtomicLong heldByAll = new AtomicLong();

    private final Head head;
    private final BlobPack blobs;
    private final WriteLimits limits;
    private final Embedder embedder;
    private final LoadFormat format;
    private final GraphOptions settings;

    /** By type id. */
    private final Map<Integer, StagedTable> tables = new LinkedHashMap<>();

    private long linesBefore;
    private long held;

    /** The one whose file may still be on its way to the store. */
    private @Nullable RowBuffer writing;

    public Staging(Head head, BlobPack blobs, LoadFormat format, GraphOptions settings) {
        this.format = format;
        this.settings = settings;
        this.embedder = settings.embedder();
        this.head = head;
        this.blobs = blobs;
        this.limits = settings.writes();
    }

    /** Leaves nothing behind if it fails. */
    public void read(InputStream source, LoadMode mode) {
        ExternalBlobs sources = settings.externalBlobs();
        long recordMaxBytes = settings.recordMaxBytes();
        var intake =
                new BlobIntake(blobs, mode == LoadMode.OVERWRITE ? sources::refer : uri -> sources.copy(uri, blobs));
        var omissions = new Omissions(mode == LoadMode.UPSERT, embedder.isConfigured());
        try (var vectors = new MissingVectors(embedder, format.unit(), this::stage);
                Pipeline pipeline = new Pipeline(omissions, batch -> add(batch, vectors))) {
            format.checkAgainst(catalog());
            switch (format) {
                case LoadFormat.Jsonl _ ->
                    new JsonlReader(catalog(), intake, sources.areAllowed(), recordMaxBytes)
                            .read(new Input(source), pipeline);
                case LoadFormat.Csv csv ->
                    new CsvFileReader(csv, head, recordMaxBytes, new Input(source), pipeline).read();
                case LoadFormat.Arrow arrow ->
                    new ArrowBatches(arrow, arrow.type().in(catalog()), source, intake, settings, pipeline).read(mode);
            }
            pipeline.drain();
            vectors.drain();
            if (tables.isEmpty() && format instanceof LoadFormat.Csv) {
                throw GraphException.invalidInput("the CSV has no records");
            }
            finish();
        } catch (RuntimeException | Error failure) {
            discard();
            throw failure;
        } finally {
            heldByAll.addAndGet(-held);
        }
    }

    Catalog catalog() {
        return head.catalog();
    }

    boolean embeds() {
        return embedder.isConfigured();
    }

    DataFiles files() {
        return head.files();
    }

    Collection<StagedTable> tables() {
        return tables.values();
    }

    /** Deletes what was staged. Only for a load that is known not to have been published. */
    void discard() {
        blobs.discard();
        tables.values().forEach(table -> table.rows().discard());
    }

    private void add(Batch batch, MissingVectors vectors) {
        long lastLine = linesBefore + batch.lastLine();
        if (lastLine > Integer.MAX_VALUE) {
            throw GraphException.limitExceeded("load_max_lines", Integer.MAX_VALUE, lastLine);
        }
        for (ParsedRows rows : batch.rows(format.unit(), linesBefore)) {
            if (rows.size() > 0) {
                vectors.add(rows, (int) linesBefore);
            }
        }
        linesBefore = lastLine - 1;
    }

    private void stage(ParsedRows rows, int linesBeforeBatch) {
        StagedTable table = staged(rows.type());
        table.add(rows, linesBeforeBatch);
        if (table.rows().fillsFile()) {
            startWriting(table.rows());
        }
        while (recount() > allowance()) {
            startWriting(tables.values().stream()
                    .map(StagedTable::rows)
                    .max(Comparator.comparingLong(RowBuffer::bufferedBytes))
                    .orElseThrow());
        }
    }

    /** A load takes at most half of what the others leave of two buffers, but enough to stay a small load. */
    private long allowance() {
        long buffer = files().bufferBytes();
        return Math.max(Math.min(buffer, limits.overlayBytes()), buffer - (heldByAll.get() - held) / 2);
    }

    /** Parsing goes on while one file is written, and waits for a second. */
    private void startWriting(RowBuffer rows) {
        if (writing != null) {
            writing.awaitFile();
        }
        writing = rows;
        rows.startFile();
    }

    private void finish() {
        // What stays in memory must fit in one entry of the log, whatever the number of types.
        boolean fitsLog = recount() <= limits.overlayBytes();
        for (StagedTable table : tables.values()) {
            if (!fitsLog || !table.rows().isSmall()) {
                table.rows().flush();
            }
        }
        blobs.finish();
    }

    private StagedTable staged(EntityType type) {
        return tables.computeIfAbsent(
                type.id(), _ -> new StagedTable(new RowBuffer(type, files(), limits.overlayBytes()), format.unit()));
    }

    private long recount() {
        long bytes = 0;
        for (StagedTable table : tables.values()) {
            bytes += table.rows().bufferedBytes();
        }
        heldByAll.addAndGet(bytes - held);
        held = bytes;
        return bytes;
    }
}
