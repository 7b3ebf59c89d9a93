package omnigraph.graph.load;

import java.io.InputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.RowBuffer;
import omnigraph.graph.write.Sealed;
import omnigraph.graph.write.Validator;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/** One load: {@link #stage} it, {@link #prepare} it, and queue it. */
public final class Load implements Write<LoadResult> {
    private static final int RECORDS_BETWEEN_MEMORY_CHECKS = 64;

    private final WriteOptions options;
    private final LoadMode mode;
    private final Catalog catalog;
    private final DataFiles files;
    private final BlobPack blobs;
    private final WriteLimits limits;
    /** By type id. */
    private final Map<Integer, StagedTable> tables = new LinkedHashMap<>();

    private @Nullable Sealed prepared;

    public Load(WriteOptions options, LoadMode mode, Head head, BlobPack blobs, WriteLimits limits) {
        this.options = options;
        this.mode = mode;
        this.catalog = head.catalog();
        this.files = head.files();
        this.blobs = blobs;
        this.limits = limits;
    }

    /** Reads the input, and does all that does not depend on what the graph holds. */
    public void stage(InputStream jsonl, long recordMaxBytes) {
        try (JsonlReader reader = new JsonlReader(jsonl, catalog, blobs, recordMaxBytes)) {
            long records = 0;
            for (ParsedRow record = reader.next(); record != null; record = reader.next()) {
                staged(record.type()).add(record);
                if (++records % RECORDS_BETWEEN_MEMORY_CHECKS == 0 && bufferedBytes() > files.bufferBytes()) {
                    flushLargest();
                }
            }
        }
        // What stays in memory must fit in one entry of the log, whatever the number of types.
        if (bufferedBytes() > limits.overlayBytes()) {
            tables.values().forEach(table -> table.rows().flush());
        }
        tables.values().forEach(StagedTable::checkIdsAreDistinct);
        blobs.finish();
    }

    /** Checks and stores a large load ahead of its turn, so that it holds up no other write. */
    public void prepare(Head head) {
        if (tables.values().stream().anyMatch(table -> !table.rows().isSmall())) {
            prepared = draft(head).sealAsVersions();
        }
    }

    @Override
    public Attempt<LoadResult> attempt(GraphState state) {
        Head head = state.head(options.branch());
        if (prepared != null && !prepared.holdsFor(head)) {
            prepare(head);
        }
        Sealed sealed = prepared == null ? draft(head).seal() : prepared;
        return sealed.commit(head, options, this::result);
    }

    /** Deletes what was staged. Only for a load that is known not to have been published. */
    @Override
    public void discard() {
        blobs.discard();
        tables.values().forEach(table -> table.rows().discard());
    }

    private StagedTable staged(EntityType type) {
        StagedTable table = tables.get(type.id());
        if (table == null) {
            table = new StagedTable(new RowBuffer(type, files, limits.overlayBytes()), files);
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

    private Draft draft(Head head) {
        if (head.catalog() != catalog) {
            throw new GraphException(ErrorCode.UNAVAILABLE, "the schema changed during the load; nothing was written");
        }
        Draft draft = new Draft(head, limits);
        tables.values().forEach(table -> table.placeIn(draft, mode));
        Validator.checkRelations(draft, (failure, type, id) -> {
            StagedTable table = tables.get(type.id());
            return table == null ? failure : table.locate(failure, id);
        });
        if (mode == LoadMode.OVERWRITE) {
            Validator.checkKeptEdges(draft, tables.keySet());
        }
        return draft;
    }

    private LoadResult result(@Nullable Commit commit) {
        SortedMap<String, Long> nodes = new TreeMap<>();
        SortedMap<String, Long> edges = new TreeMap<>();
        boolean touchesEmbeddings = false;
        for (StagedTable table : tables.values()) {
            EntityType type = table.rows().type();
            (type instanceof NodeType ? nodes : edges).put(type.name(), table.size());
            touchesEmbeddings |= type.properties().stream()
                    .flatMap(property -> property.annotations().stream())
                    .anyMatch(annotation -> annotation.name().equals("embed"));
        }
        return new LoadResult(nodes, edges, touchesEmbeddings, commit);
    }
}
