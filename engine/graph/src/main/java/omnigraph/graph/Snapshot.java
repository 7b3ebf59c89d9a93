package omnigraph.graph;

import omnigraph.compiler.catalog.Catalog;
import omnigraph.graph.blob.BlobCell;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.blob.CellAddress;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.result.Rows;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Head;

/** The graph as one commit left it. It never changes, holds no lock, and needs no closing. */
public final class Snapshot {
    private final Head head;
    private final QueryCache queries;

    Snapshot(Head head, QueryCache queries) {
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

    public Rows query(QueryRequest request) {
        return query(request, QueryControl.defaults());
    }

    public Rows query(QueryRequest request, QueryControl control) {
        return queries.read(head, request, control.blocking()).run(head, request.params(), control);
    }

    /** Fails if there is no such entity. A cell that is null comes back without a value. */
    public BlobCell blob(BlobSelector selector, Blocking blocking) {
        return CellAddress.of(selector, head, blocking).read();
    }
}
