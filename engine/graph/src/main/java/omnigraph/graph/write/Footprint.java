package omnigraph.graph.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorDetail.WriteConflict;
import omnigraph.compiler.error.ErrorDetail.WriteConflict.Reason;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.table.TableReader;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What an optimistic write creates and sets, and the conflict matrix. Each later commit is compared with the head where
 * the write began, so a value that was changed and changed back is a conflict too.
 */
final class Footprint {
    private final Head base;
    /** By type id. */
    private final Map<Integer, InTable> tables = new HashMap<>();

    private boolean deletes;

    Footprint(Head base) {
        this.base = base;
    }

    /** An insert of a keyed entity creates it, or else sets all its properties. */
    void put(EntityType type, String id) {
        InTable table = in(type);
        int row = table.touch(id);
        if (row == Table.NO_ROW) {
            table.created.add(id);
        } else {
            Arrays.stream(table.assigned).forEach(rows -> rows.add(row));
        }
    }

    void set(EntityType type, String id, List<Statement.Cell> cells) {
        InTable table = in(type);
        int row = table.touch(id);
        if (row != Table.NO_ROW) {
            table.assigned[0].add(row);
            cells.forEach(cell -> table.assigned[cell.position()].add(row));
        }
    }

    void delete() {
        deletes = true;
    }

    void checkDeletesNothing(Commit rival) {
        if (deletes) {
            throw Conflicts.of(
                    Reason.CONTAINS_DELETE, rival, "moved the branch, and a write that deletes is never rebased");
        }
    }

    /** True only if no commit up to this head can conflict. It costs the same however many there are. */
    boolean isUntouchedAt(Head head) {
        return head.line().equals(base.line())
                && head.hasKeptSchemaOf(base)
                && tables.values().stream().allMatch(mine -> isUntouched(mine, head));
    }

    private boolean isUntouched(InTable mine, Head head) {
        List<Change> later = head.state(mine.type)
                .changesSince(base.state(mine.type).stored().progress());
        Table table = head.table(mine.type, Blocking.ALLOWED);
        return later != null && mine.touched.stream().noneMatch(id -> table.hasChanged(id, later.size()));
    }

    void checkAgainst(Event.Committed rival) {
        if (rival.schema() != null) {
            throw Conflicts.of(Reason.SCHEMA_CHANGED, rival.commit(), "changed the schema");
        }
        for (TableChange change : rival.changes()) {
            InTable mine = tables.get(change.table());
            if (mine != null) {
                switch (change) {
                    case TableChange.Rows(int _, var rows) -> rows.forEach(row -> mine.check(rival.commit(), row));
                    case TableChange.Rewritten(int _, var version, var overlay) ->
                        mine.check(
                                rival.commit(),
                                Table.open(mine.type, version, base.files())
                                        .apply(overlay)
                                        .probe());
                }
            }
        }
    }

    private InTable in(EntityType type) {
        return tables.computeIfAbsent(type.id(), _ -> new InTable(base.table(type, Blocking.ALLOWED)));
    }

    private static final class InTable {
        final EntityType type;
        final TableReader before;
        final List<Key> touched = new ArrayList<>();
        final Set<String> created = new HashSet<>();
        /** By column position, the rows of {@link #before} whose value is set. Position 0 has every row that is touched. */
        final RoaringBitmap[] assigned;

        InTable(Table table) {
            type = table.type();
            before = table.probe();
            assigned = new RoaringBitmap[type.columns().size()];
            Arrays.setAll(assigned, _ -> new RoaringBitmap());
        }

        /** The entity's row in {@link #before}, if it has one. */
        int touch(String id) {
            touched.add(Key.of(id));
            return before.find(touched.getLast());
        }

        void check(Commit rival, Change theirs) {
            if (created.contains(theirs.id())) {
                throw conflict(Reason.SAME_IDENTITY, rival, theirs.id(), null);
            }
            int row = assigned[0].isEmpty() ? Table.NO_ROW : before.find(Key.of(theirs.id()));
            if (row != Table.NO_ROW && assigned[0].contains(row)) {
                compare(rival, row, theirs.kind() == Change.Kind.DELETE ? null : theirs.row());
            }
        }

        /** A large commit logs only the table that it left. */
        void check(Commit rival, TableReader theirs) {
            for (String id : created) {
                if (theirs.find(Key.of(id)) != Table.NO_ROW) {
                    throw conflict(Reason.SAME_IDENTITY, rival, id, null);
                }
            }
            assigned[0].forEach((int row) -> {
                int later = theirs.find(before.key(Property.ID, row));
                compare(rival, row, later == Table.NO_ROW ? null : theirs.row(later));
            });
        }

        private void compare(Commit rival, int row, @Nullable Object @Nullable [] later) {
            if (later == null) {
                throw conflict(Reason.TARGET_DELETED, rival, before.id(row), null);
            }
            for (int position = 1; position < later.length; position++) {
                Property column = type.columns().get(position);
                if (assigned[position].contains(row)
                        && !TableDelta.sameValue(before.value(column, row), later[position])) {
                    throw conflict(Reason.VALUE_CHANGED, rival, before.id(row), column.name());
                }
            }
        }

        private GraphException conflict(Reason reason, Commit rival, String id, @Nullable String property) {
            String verb = property != null
                    ? "changed the " + property + " of"
                    : reason == Reason.SAME_IDENTITY ? "created" : "deleted";
            return Conflicts.of(
                    new WriteConflict(reason, rival.id(), type.name(), id, property),
                    "%s %s %s".formatted(verb, type.name(), Values.describe(id)));
        }
    }
}
