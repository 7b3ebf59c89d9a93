package omnigraph.graph.reclaim;

import com.google.common.collect.HashBasedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;
import omnigraph.graph.state.Positions;
import omnigraph.graph.state.Receipt;
import omnigraph.graph.table.BlobScan;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/**
 * Walks all that retained commits can read. A run of commits needs what its first one holds, what the others add, and
 * what its anchors hold, since a head may be made from any of them.
 */
public final class Needs {
    private final DataFiles files;
    private final Visitor visitor;
    private final BlobScan blobs;

    /** By id. Files know their columns by id too, so any one schema's form of a type will do. */
    private final Map<Integer, EntityType> types = new HashMap<>();

    /** By the ids of type and property, in any schema so far. */
    private final HashBasedTable<Integer, Integer, Property> blobColumns = HashBasedTable.create();

    private final Set<Version> visited = new HashSet<>();

    /** The versions that events name, which wait until every schema is known. */
    private final List<Named> named = new ArrayList<>();

    public interface Visitor {
        /** Once for each. */
        void version(EntityType type, TableVersion version);

        /** At least once for each. */
        void blob(BlobValue.Managed value);
    }

    private record Version(int table, long number) {}

    private record Named(int table, TableVersion version) {}

    Needs(DataFiles files, Visitor visitor) {
        this.files = files;
        this.visitor = visitor;
        this.blobs = new BlobScan(files.store(), visitor::blob);
    }

    /** Fails if a page, or a file that tells which Blobs are live, cannot be read. */
    public static void walk(GraphState state, Visitor visitor) {
        Needs needs = new Needs(state.files(), visitor);
        needs.add(state, Positions.of(state.ledger()));
        needs.flush();
    }

    void add(GraphState state, Positions retained) {
        Ledger ledger = state.ledger();
        Set<String> lines = new HashSet<>();
        for (Positions.Run run : retained.runs()) {
            Position parent = ledger.parent(run.start());
            if (parent == null || !retained.contains(parent)) {
                add(state.headAt(run.start()));
            }
            for (long generation = run.first(); generation <= run.last(); generation++) {
                add(ledger.committed(new Position(run.line(), generation)));
            }
            lines.add(run.line());
        }
        for (String line : lines) {
            for (long generation : ledger.anchored(line)) {
                Position anchored = new Position(line, generation);
                if (retained.contains(anchored)) {
                    add(state.headOf(ledger.anchor(anchored)));
                }
            }
        }
    }

    /** All that the event names, even in rows that its own overlays replace. */
    void add(Event event) {
        switch (event) {
            case Event.Committed committed -> {
                if (committed.schema() != null) {
                    learn(committed.schema().catalog());
                }
                committed.changes().forEach(this::add);
            }
            case Event.Folded(var anchor) -> {
                learn(anchor.schema().catalog());
                anchor.tables().forEach(table -> add(table.table(), table.version(), table.overlay()));
            }
            case Event.Forked _,
                    Event.BranchDeleted _,
                    Event.Dropped _,
                    Event.Checkpointed _,
                    Event.Reclaimed _,
                    Event.Expired _,
                    Event.Deployed _,
                    Receipt _ -> {}
        }
    }

    /** Tells the visitor all that it has not heard yet. */
    void flush() {
        for (Named each : named) {
            EntityType type = Objects.requireNonNull(types.get(each.table));
            visit(type, each.version);
            if (blobColumns.containsRow(each.table)) {
                blobs.add(
                        Table.open(type, each.version, files),
                        List.copyOf(blobColumns.row(each.table).values()));
            }
        }
        named.clear();
        blobs.readFiles();
    }

    private void add(Head head) {
        learn(head.catalog());
        for (EntityType type : head.catalog().types()) {
            visit(type, head.state(type).base());
            List<Property> columns = blobColumnsOf(type);
            if (!columns.isEmpty()) {
                blobs.add(head.table(type, Blocking.ALLOWED), columns);
            }
        }
    }

    private void add(TableChange change) {
        switch (change) {
            case TableChange.Rows(int table, var changes) -> add(table, null, changes);
            case TableChange.Rewritten(int table, var version, var overlay) -> add(table, version, overlay);
        }
    }

    private void add(int table, @Nullable TableVersion version, List<Change> changes) {
        if (version != null) {
            named.add(new Named(table, version));
        }
        changes.forEach(blobs::add);
    }

    private void visit(EntityType type, @Nullable TableVersion version) {
        if (version != null && visited.add(new Version(type.id(), version.version()))) {
            visitor.version(type, version);
        }
    }

    private void learn(Catalog catalog) {
        for (EntityType type : catalog.types()) {
            types.put(type.id(), type);
            blobColumnsOf(type).forEach(column -> blobColumns.put(type.id(), column.id(), column));
        }
    }

    private static List<Property> blobColumnsOf(EntityType type) {
        return type.columns().stream()
                .filter(column -> column.type() == Scalar.BLOB)
                .toList();
    }
}
