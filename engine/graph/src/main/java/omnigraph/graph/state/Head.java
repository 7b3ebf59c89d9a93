package omnigraph.graph.state;

import io.vavr.collection.HashMap;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Event.Committed;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.Tables;

/** The schema and every table, as one commit left them. */
public final class Head implements Tables {
    private final Commit commit;
    private final Schema schema;
    private final HashMap<Integer, TableState> tables;
    private final long overlayBytes;
    private final DataFiles files;

    private Head(
            Commit commit, Schema schema, HashMap<Integer, TableState> tables, long overlayBytes, DataFiles files) {
        this.commit = commit;
        this.schema = schema;
        this.tables = tables;
        this.overlayBytes = overlayBytes;
        this.files = files;
    }

    /** Each of the schema's types gets its table from {@code known}, or else an empty one. */
    static Head of(Commit commit, Schema schema, Map<Integer, TableState> known, DataFiles files) {
        HashMap<Integer, TableState> tables = HashMap.empty();
        long overlayBytes = 0;
        for (EntityType type : schema.catalog().types()) {
            TableState state = known.get(type.id());
            state = state == null ? TableState.of(type, null, files, null) : state.retype(type);
            tables = tables.put(type.id(), state);
            overlayBytes += state.overlayBytes();
        }
        return new Head(commit, schema, tables, overlayBytes, files);
    }

    public Commit commit() {
        return commit;
    }

    public Schema schema() {
        return schema;
    }

    public Catalog catalog() {
        return schema.catalog();
    }

    public DataFiles files() {
        return files;
    }

    /** About how much heap the overlays hold together. */
    public long overlayBytes() {
        return overlayBytes;
    }

    public TableState state(EntityType type) {
        return tables.get(type.id()).get();
    }

    @Override
    public Table table(EntityType type, Blocking blocking) {
        return state(type).table(blocking);
    }

    /** {@code results} holds, by type id, such tables as the writer has already built for the new head. */
    Head apply(Committed event, Map<Integer, Table> results) {
        Head next = event.schema() == null
                ? new Head(event.commit(), schema, tables, overlayBytes, files)
                : of(event.commit(), event.schema(), tables.toJavaMap(), files);
        for (TableChange change : event.changes()) {
            TableState before = next.tables.get(change.table()).get();
            next = next.with(
                    before,
                    switch (change) {
                        case TableChange.Rows(int table, var changes) -> before.append(changes, results.get(table));
                        case TableChange.Rewritten(int table, var version, var overlay) ->
                            TableState.of(before.type(), version, files, null).append(overlay, results.get(table));
                    });
        }
        return next;
    }

    Head apply(Event.Folded fold, Map<Integer, Table> results) {
        return tables.get(fold.table())
                .map(before -> with(before, before.fold(fold, results.get(fold.table()))))
                .getOrElse(this);
    }

    private Head with(TableState before, TableState after) {
        long bytes = overlayBytes - before.overlayBytes() + after.overlayBytes();
        return new Head(commit, schema, tables.put(after.type().id(), after), bytes, files);
    }
}
