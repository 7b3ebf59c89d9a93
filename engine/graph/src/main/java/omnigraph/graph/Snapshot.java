package omnigraph.graph;

import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.graph.blob.BlobCell;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.blob.CellAddress;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.result.Rows;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Head;

/** The graph as one commit left it. It never changes, holds no lock, and needs no closing. */
public final class Snapshot {
    private final Head head;
    private final QueryCache queries;
    private final GraphOptions options;

    Snapshot(Head head, QueryCache queries, GraphOptions options) {
        this.options = options;
        this.head = head;
        this.queries = queries;
    }

    Head head() {
        return head;
    }

    public Commit commit() {
        return head.commit();
    }

    public Catalog catalog() {
        return head.catalog();
    }

    /** Runs a read, an {@code explain} or a {@code show}. */
    public Rows query(QueryRequest request) {
        return query(request, QueryControl.defaults());
    }

    public Rows query(QueryRequest request, QueryControl control) {
        CompiledRequest compiled = queries.compile(head.catalog(), request, control.blocking());
        RequestSettings settings = compiled.settings(request);
        return switch (compiled.statement()) {
            case Statement.Run(Query.Read read) -> {
                long memoryBytes = settings.limit(Setting.QUERY_MEMORY_BYTES, control.memoryBytes());
                yield compiled.plan(read, head, control.blocking())
                        .run(head, request.params(), control.withMemoryBytes(memoryBytes));
            }
            case Statement.Explain(var read) ->
                compiled.plan(read, head, control.blocking()).explain();
            case Statement.Show(var shown) ->
                settings.show(
                        shown,
                        Map.of(
                                Setting.QUERY_MEMORY_BYTES,
                                control.memoryBytes(),
                                Setting.WRITE_MAX_BYTES,
                                options.writeMaxBytes()));
            case Statement.Run _, Statement.Stage _, Statement.Branchless _, Statement.LoadCsv _, Statement.History _ ->
                throw GraphException.invalidInput("this is a mutation; run it with mutate, not query");
        };
    }

    /** How this {@code .pg} text differs from the schema. It looks at no rows. */
    public MigrationPlan planSchema(String source) {
        return SchemaChange.plan(head, source);
    }

    /** Fails if there is no such entity. A cell that is null comes back without a value. */
    public BlobCell blob(BlobSelector selector, Blocking blocking) {
        return CellAddress.of(selector, head, blocking).read();
    }
}
