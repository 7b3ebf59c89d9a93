package omnigraph.graph.load;

import java.io.InputStream;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.RowBuffer;
import omnigraph.graph.write.WriteLimits;
import omnigraph.storage.blob.BlobPack;

/** Turns a load's input into rows and Blobs, which needs nothing of the graph but its schema. */
public final class Staging {
    private static final int RECORDS_BETWEEN_MEMORY_CHECKS = 64;

    private final Catalog catalog;
    private final DataFiles files;
    private final BlobPack blobs;
    private final WriteLimits limits;

    /** By type id. */
    private final Map<Integer, StagedTable> tables = new LinkedHashMap<>();

    public Staging(Head head, BlobPack blobs, WriteLimits limits) {
        this.catalog = head.catalog();
        this.files = head.files();
        this.blobs = blobs;
        this.limits = limits;
    }

    /** Leaves nothing behind if it fails. */
    public void read(InputStream jsonl, LoadMode mode, long recordMaxBytes) {
        try (JsonlReader reader = new JsonlReader(jsonl, catalog, blobs, recordMaxBytes, mode == LoadMode.UPSERT)) {
            long records = 0;
            for (ParsedRow record = reader.next(); record != null; record = reader.next()) {
                staged(record.type()).add(record);
                if (++records % RECORDS_BETWEEN_MEMORY_CHECKS == 0 && bufferedBytes() > files.bufferBytes()) {
                    flushLargest();
                }
            }
            // What stays in memory must fit in one entry of the log, whatever the number of types.
            if (bufferedBytes() > limits.overlayBytes()) {
                tables.values().forEach(table -> table.rows().flush());
            }
            blobs.finish();
        } catch (RuntimeException | Error failure) {
            discard();
            throw failure;
        }
    }

    Catalog catalog() {
        return catalog;
    }

    DataFiles files() {
        return files;
    }

    /** In the order in which their types first appear. */
    Collection<StagedTable> tables() {
        return tables.values();
    }

    /** Deletes what was staged. Only for a load that is known not to have been published. */
    void discard() {
        blobs.discard();
        tables.values().forEach(table -> table.rows().discard());
    }

    private StagedTable staged(EntityType type) {
        StagedTable table = tables.get(type.id());
        if (table == null) {
            table = new StagedTable(new RowBuffer(type, files, limits.overlayBytes()));
            tables.put(type.id(), table);
        }
        return table;
    }

    private long bufferedBytes() {
        long bytes = 0;
        for (StagedTable table : tables.values()) {
            bytes += table.rows().bufferedBytes();
        }
        return bytes;
    }

    private void flushLargest() {
        tables.values().stream()
                .map(StagedTable::rows)
                .max(Comparator.comparingLong(RowBuffer::bufferedBytes))
                .ifPresent(RowBuffer::flush);
    }
}
