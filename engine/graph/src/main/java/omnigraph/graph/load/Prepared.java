package omnigraph.graph.load;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableEdit;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.table.Tables;
import omnigraph.graph.table.VersionWriter;
import omnigraph.graph.write.Blame;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.Sealed;
import omnigraph.graph.write.Validator;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The graph as a large load would leave it if it followed {@code head}: checked, and stored. Immutable.
 *
 * @param loaded by type id. The overlay of each holds what was carried over from later commits
 */
record Prepared(Head head, Map<Integer, Loaded> loaded) implements Tables {

    record Loaded(Placement placement, TableVersion version, Table table, long overlayBytes) {
        static Loaded write(Placement placement, Table table, @Nullable TableVersion base, Leftovers leftovers) {
            VersionWriter.Written written = VersionWriter.write(table, base);
            leftovers.add(table.type(), written.version(), base);
            return new Loaded(placement, written.version(), written.table(), 0);
        }

        Loaded carry(Iterable<Change> later) {
            List<Change> carried = new ArrayList<>();
            for (Change change : later) {
                Change kept = placement.carry(change);
                if (kept != null) {
                    carried.add(kept);
                }
            }
            return new Loaded(placement, version, table.apply(carried), overlayBytes + Change.bytes(carried));
        }
    }

    static Prepared of(Head head, Draft draft, Map<Integer, Placement> placements, Leftovers leftovers) {
        Map<Integer, Loaded> loaded = new LinkedHashMap<>();
        placements.forEach((id, placement) -> {
            Table table = draft.table(placement.type(), Blocking.ALLOWED);
            loaded.put(
                    id, Loaded.write(placement, table, head.state(table.type()).base(), leftovers));
        });
        return new Prepared(head, loaded);
    }

    @Override
    public Table table(EntityType type, Blocking blocking) {
        Loaded own = loaded.get(type.id());
        return own == null ? head.table(type, blocking) : own.table;
    }

    /**
     * The same load after these commits, which lead to {@code newer}, at the cost of their changes.
     *
     * @return null if it must be prepared again: one of them is a bulk write, or the load would now be refused
     */
    @Nullable
    Prepared after(List<Event.Committed> commits, Head newer) {
        // By type id and entity id, the last change to each entity that concerns the load.
        Map<Integer, Map<String, Change>> changes = new LinkedHashMap<>();
        for (EntityType type : head.catalog().types()) {
            if (concerns(type)) {
                changes.put(type.id(), new LinkedHashMap<>());
            }
        }
        for (Event.Committed commit : commits) {
            for (TableChange change : commit.changes()) {
                Map<String, Change> last = changes.get(change.table());
                if (last == null) {
                    continue;
                }
                switch (change) {
                    case TableChange.Rows rows -> rows.changes().forEach(row -> last.put(row.id(), anywhere(row)));
                    case TableChange.Rewritten _ -> {
                        return null;
                    }
                }
            }
        }
        try {
            return carry(changes, newer);
        } catch (GraphException _) {
            // Starting over blames the very line that a load without a rival would.
            return null;
        }
    }

    /** The same with every overlay past this size folded, so that the commit suits an entry of the log. */
    Prepared folded(long overlayBytes, Leftovers leftovers) {
        Map<Integer, Loaded> folded = new LinkedHashMap<>(loaded);
        folded.replaceAll((_, own) -> own.overlayBytes > overlayBytes / loaded.size()
                ? Loaded.write(own.placement, own.table, own.version, leftovers)
                : own);
        return new Prepared(head, folded);
    }

    Sealed seal() {
        List<TableChange> changes = new ArrayList<>();
        Map<Integer, Table> tables = new LinkedHashMap<>();
        loaded.forEach((id, own) -> {
            changes.add(new TableChange.Rewritten(
                    id, own.version, own.table.changes().asJava()));
            tables.put(id, own.table);
        });
        long bytes = loaded.values().stream().mapToLong(Loaded::overlayBytes).sum();
        return new Sealed(head.catalog(), List.of(), changes, tables, bytes);
    }

    /** Whether a change to this type could alter what the load does, or whether it may. */
    private boolean concerns(EntityType type) {
        boolean concerns = loaded.containsKey(type.id());
        for (EdgeType edge : head.catalog().edges()) {
            for (NodeType end : List.of(edge.source(), edge.target())) {
                concerns |= edge.id() == type.id() && loaded.containsKey(end.id());
                concerns |= end.id() == type.id() && loaded.containsKey(edge.id());
            }
        }
        return concerns;
    }

    /** An insert says that its id is absent, which held only for the table that it was made in. */
    private static Change anywhere(Change change) {
        return change.kind() == Change.Kind.INSERT ? new Change(Change.Kind.REPLACE, change.row()) : change;
    }

    private Prepared carry(Map<Integer, Map<String, Change>> changes, Head newer) {
        Map<Integer, Loaded> carried = new LinkedHashMap<>(loaded);
        carried.replaceAll(
                (id, own) -> own.carry(changes.getOrDefault(id, Map.of()).values()));
        Prepared next = new Prepared(newer, carried);

        // This state keeps every rule, and the next differs from it only in the entities that were changed.
        Validator validator = new Validator(head.catalog(), next, Blame.NOBODY);
        for (EntityType type : head.catalog().types()) {
            Map<String, Change> changed = changes.getOrDefault(type.id(), Map.of());
            if (!changed.isEmpty()) {
                next.check(type, changed.keySet(), validator);
                if (loaded.containsKey(type.id())) {
                    validator.checkRemoved(
                            new TableEdit(table(type, Blocking.ALLOWED), next.table(type, Blocking.ALLOWED)));
                }
            }
        }
        return next;
    }

    private void check(EntityType type, Iterable<String> ids, Validator validator) {
        TableReader table = table(type, Blocking.ALLOWED).probe();
        RoaringBitmap present = new RoaringBitmap();
        for (String id : ids) {
            int row = table.find(Key.of(id));
            if (row != Table.NO_ROW) {
                present.add(row);
            } else if (type instanceof NodeType node) {
                validator.checkGone(node, Key.of(id));
            }
        }
        validator.checkAdded(type, present);
    }
}
