package omnigraph.graph;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCell;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.blob.CellAddress;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.embed.TextVectors;
import omnigraph.graph.exec.PreparedRead;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.export.Export;
import omnigraph.graph.export.TableScan;
import omnigraph.graph.load.TypeName;
import omnigraph.graph.maintain.DatasetInfo;
import omnigraph.graph.reclaim.HeldHead;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.result.Rows;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Head;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.store.Concurrently;

/**
 * The graph as one commit left it. It never changes, holds no lock, and needs no closing. It can be read for as long as
 * its commit is retained, or it is {@linkplain #pin pinned}; after that, reads fail with {@code NOT_RETAINED}.
 */
public final class Snapshot {
    private final HeldHead held;
    private final QueryCache queries;
    private final BlobStore blobs;
    private final Path scratch;
    private final GraphOptions options;

    Snapshot(HeldHead held, QueryCache queries, BlobStore blobs, Path scratch, GraphOptions options) {
        this.scratch = scratch;
        this.blobs = blobs;
        this.options = options;
        this.held = held;
        this.queries = queries;
    }

    Snapshot at(Head other) {
        return new Snapshot(held.briefly(other), queries, blobs, scratch, options);
    }

    Head head() {
        return held.get(Blocking.ALLOWED);
    }

    /** Keeps every cleanup from deleting this snapshot's files until the lease is closed. */
    public Lease pin() {
        return held.pin();
    }

    public Commit commit() {
        return held.peek().commit();
    }

    public Catalog catalog() {
        return held.peek().catalog();
    }

    /** Runs a read, an {@code explain} or a {@code show}. */
    public Rows query(QueryRequest request) {
        return query(request, QueryControl.defaults());
    }

    public Rows query(QueryRequest request, QueryControl control) {
        return embedAndQuery(request, control, newVectors());
    }

    TextVectors newVectors() {
        return TextVectors.forQuery(options.embedder());
    }

    Rows embedAndQuery(QueryRequest request, QueryControl control, TextVectors vectors) {
        try {
            return query(request, control, vectors);
        } catch (GraphException failure) {
            if (!vectors.caused(failure)) {
                throw failure;
            }
            control.blocking().check();
            return query(request, control, Concurrently.await(vectors.fetch(null)));
        }
    }

    /** For a caller that may not wait for a provider: if {@code vectors} lack one, their refusal is thrown. */
    public Rows query(QueryRequest request, QueryControl control, TextVectors vectors) {
        Head head = held.get(control.blocking());
        CompiledRequest compiled = queries.compile(head.catalog(), request, control.blocking());
        RequestSettings settings = compiled.settings(request);
        return switch (compiled.statement()) {
            case Statement.Run(Query.Read read) -> {
                long memoryBytes = settings.limit(Setting.QUERY_MEMORY_BYTES, control.memoryBytes());
                PreparedRead plan = compiled.plan(read, head, control.blocking());
                yield plan.run(
                        head,
                        compiled.texts(read).bind(request.params(), vectors),
                        control.withMemoryBytes(memoryBytes),
                        settings.wantsExactSearch());
            }
            case Statement.Explain(var read) ->
                compiled.plan(read, head, control.blocking()).explain(head, control, settings.wantsExactSearch());
            case Statement.Show(var shown) ->
                settings.show(
                        shown,
                        Map.of(
                                Setting.QUERY_MEMORY_BYTES,
                                control.memoryBytes(),
                                Setting.WRITE_MAX_BYTES,
                                options.writeMaxBytes(),
                                Setting.LOAD_SOURCE_MAX_BYTES,
                                options.sourceMaxBytes()));
            case Statement.Run _, Statement.Stage _, Statement.Branchless _, Statement.LoadCsv _, Statement.History _ ->
                throw GraphException.invalidInput("this is a mutation; run it with mutate, not query");
        };
    }

    /** Writes the entities of these types, or of all if none is named, as JSONL that a load reads back. */
    public void export(Collection<String> types, OutputStream out) throws IOException {
        try (Export export = export(types)) {
            export.writeTo(out);
        }
    }

    /** The same, for a caller that sets the pace. */
    public Export export(Collection<String> types) {
        Lease lease = pin();
        try {
            return new Export(head(), types, blobs, scratch, Export.SLICE_BYTES, lease);
        } catch (RuntimeException | Error failure) {
            lease.close();
            throw failure;
        }
    }

    /** The entities of one type, in no promised order, with these columns or else all. Pin the snapshot for a long one. */
    public Rows scan(TypeName name, List<String> columns) {
        EntityType type = name.in(catalog());
        return TableScan.of(type, columns, () -> head().table(type, Blocking.ALLOWED));
    }

    /** How this {@code .pg} text differs from the schema. It looks at no rows. */
    public MigrationPlan planSchema(String source) {
        return SchemaChange.plan(held.peek(), source);
    }

    public List<DatasetInfo> datasets() {
        return catalog().types().stream()
                .map(type -> DatasetInfo.of(head(), type))
                .toList();
    }

    /** Empty if the cell is null. Fails if there is no such entity. */
    public Optional<BlobContent> openBlob(BlobSelector selector) {
        BlobCell cell = blob(selector, Blocking.ALLOWED);
        return switch (cell.value()) {
            case null -> Optional.empty();
            case BlobValue.Managed value ->
                Optional.of(new BlobContent(blobs, value, Objects.requireNonNull(cell.etag())));
            case BlobValue.External _, BlobValue.Inline _ ->
                throw GraphException.invalidInput("the graph holds only a reference to this Blob, not its bytes");
        };
    }

    /** Fails if there is no such entity. A cell that is null comes back without a value. */
    public BlobCell blob(BlobSelector selector, Blocking blocking) {
        return CellAddress.of(selector, held.get(blocking), blocking).read();
    }
}
