package omnigraph.graph.write;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.index.Key;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.TableState;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableEdit;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.table.Tables;
import omnigraph.graph.table.VersionWriter;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The tables of a head as one write is changing them. It checks nothing: see {@link Validator}. */
public final class Draft implements Tables {
    /** About what one delete holds in an overlay. */
    private static final int DELETE_BYTES = 256;
    /** Fewer rows than this are never worth a file just to save memory. */
    private static final int FEW_ROWS = 256;

    private final Head head;
    private final WriteLimits limits;
    /** By type id: every table that the write has read or changed. */
    private final Map<Integer, Edit> edits = new LinkedHashMap<>();

    private final long startedNanos = System.nanoTime();
    private long overlayBytes;

    public Draft(Head head, WriteLimits limits) {
        this.head = head;
        this.limits = limits;
    }

    public Catalog catalog() {
        return head.catalog();
    }

    @Override
    public Table table(EntityType type, Blocking blocking) {
        return edit(type).table;
    }

    public TableReader reader(EntityType type) {
        return edit(type).table.probe();
    }

    /** For a search of the draft, with what is left of the write's time. */
    QueryControl control() {
        return new QueryControl(Blocking.ALLOWED, limits.timeout(), QueryControl.DEFAULT_MEMORY_BYTES)
                .withSpent(Duration.ofNanos(System.nanoTime() - startedNanos));
    }

    public RowBuffer newRows(EntityType type) {
        return new RowBuffer(type, head.files(), limits.overlayBytes());
    }

    /** Adds a row whose id no live row has. */
    public void insert(EntityType type, @Nullable Object[] row) {
        apply(type, List.of(new Change(Change.Kind.INSERT, row)));
    }

    /** Adds a row, in place of any that has its id. */
    public void replace(EntityType type, @Nullable Object[] row) {
        // Every process that opens the graph has to search the files again for what a REPLACE replaced.
        boolean isNew = reader(type).find(Key.of((String) Objects.requireNonNull(row[0]))) == Table.NO_ROW;
        apply(type, List.of(new Change(isNew ? Change.Kind.INSERT : Change.Kind.REPLACE, row)));
    }

    /** Adds rows with distinct ids. {@code replaced} is exactly the live rows that have any of those ids. */
    public void put(RowBuffer rows, RoaringBitmap replaced) {
        if (rows.isSmall() && suitsOverlay(rows.rows().size(), rows.bufferedBytes())) {
            Change.Kind kind = replaced.isEmpty() ? Change.Kind.INSERT : Change.Kind.REPLACE;
            List<Change> changes = new ArrayList<>(rows.rows().size());
            rows.rows().forEach(row -> changes.add(new Change(kind, row)));
            apply(rows.type(), changes);
        } else {
            Edit edit = edit(rows.type());
            edit.rewrite(edit.table.without(replaced).withFiles(rows.flush()));
        }
    }

    /** Deletes these live rows, and nothing that refers to them. */
    public void delete(EntityType type, RoaringBitmap rows) {
        Edit edit = edit(type);
        if (!suitsOverlay(rows.getCardinality(), (long) rows.getCardinality() * DELETE_BYTES)) {
            edit.rewrite(edit.table.without(rows));
        } else {
            TableReader reader = reader(type);
            List<Change> changes = new ArrayList<>();
            rows.forEach((int row) -> changes.add(new Change(Change.Kind.DELETE, new Object[] {reader.id(row)})));
            apply(type, changes);
        }
    }

    /** The tables that have changed. */
    List<TableEdit> changed() {
        List<TableEdit> changed = new ArrayList<>();
        for (Edit edit : edits.values()) {
            if (edit.table != edit.original) {
                changed.add(new TableEdit(edit.original, edit.table));
            }
        }
        return changed;
    }

    /** Ends the write. Small changes stay rows for the log; the others become Lance versions. */
    public Sealed seal() {
        List<TableChange> changes = new ArrayList<>();
        Map<Integer, Table> tables = new HashMap<>();
        List<TableState> premises = new ArrayList<>(edits.size());
        edits.forEach((id, edit) -> {
            premises.add(edit.state);
            if (edit.table == edit.original) {
                return;
            }
            if (edit.needsVersion(limits)) {
                VersionWriter.Written written = VersionWriter.write(edit.table, edit.state.base());
                changes.add(new TableChange.Rewritten(id, written.version(), List.of()));
                tables.put(id, written.table());
            } else {
                changes.add(new TableChange.Rows(id, edit.changes));
                tables.put(id, edit.table);
            }
        });
        return new Sealed(head.catalog(), premises, changes, tables, overlayBytes);
    }

    /** A write of many sizeable steps moves to files too, well before it would be refused. */
    private boolean suitsOverlay(int rows, long bytes) {
        return bytes <= limits.overlayBytes()
                && (rows < FEW_ROWS || overlayBytes + bytes <= limits.writeMaxBytes() / 2);
    }

    private void apply(EntityType type, List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        long bytes = Change.bytes(changes);
        overlayBytes += bytes;
        if (overlayBytes > limits.writeMaxBytes()) {
            throw GraphException.limitExceeded("write_max_bytes", limits.writeMaxBytes(), overlayBytes);
        }
        Edit edit = edit(type);
        edit.table = edit.table.apply(changes);
        edit.changes.addAll(changes);
        edit.bytes += bytes;
    }

    private Edit edit(EntityType type) {
        Edit edit = edits.get(type.id());
        if (edit == null) {
            edit = new Edit(head.state(type), head.table(type, Blocking.ALLOWED));
            edits.put(type.id(), edit);
        }
        return edit;
    }

    private static final class Edit {
        final TableState state;
        final Table original;
        final List<Change> changes = new ArrayList<>();
        Table table;
        long bytes;
        /** Whether {@link #changes} no longer tells the whole story. */
        private boolean rewritten;

        Edit(TableState state, Table original) {
            this.state = state;
            this.original = original;
            this.table = original;
        }

        void rewrite(Table result) {
            table = result;
            rewritten = true;
        }

        boolean needsVersion(WriteLimits limits) {
            return rewritten || bytes > limits.overlayBytes() || state.overlayBytes() > limits.overdueBytes();
        }
    }
}
