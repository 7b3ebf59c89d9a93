package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import org.jspecify.annotations.Nullable;

/** The entities of one type that may differ between some states. All that do are among them. */
public sealed interface Candidates {
    Candidates NONE = new Named(List.of());

    /** About how many there are. */
    long size();

    /** The ids are distinct. */
    record Named(Collection<String> ids) implements Candidates {
        @Override
        public long size() {
            return ids.size();
        }
    }

    /** The rows that one table, the later one of each delta, does not share with some others. */
    record Unshared(List<TableDelta> deltas) implements Candidates {
        public static Unshared of(List<Table> before, Table after) {
            return new Unshared(
                    before.stream().map(table -> TableDelta.of(table, after)).toList());
        }

        @Override
        public long size() {
            return deltas.stream().mapToLong(TableDelta::size).sum();
        }
    }

    /**
     * Finds them the cheapest way. Tables tell at once what they do not share, however many commits lie between, but
     * that includes whatever a compaction moved. The log tells just what was written, but has to be read.
     *
     * @param few so many rows are not worth a look at the log
     */
    record Finder(Ledger ledger, long few) {
        /** The most commits and changes to read, which bounds the memory of the ids. */
        private static final int MAX_LOGGED = 1 << 17;

        public Candidates between(List<Head> before, Head after, EntityType type) {
            List<Candidates> each =
                    before.stream().map(head -> between(head, after, type)).toList();
            if (each.size() == 1) {
                return each.getFirst();
            }
            Set<String> ids = new LinkedHashSet<>();
            for (Candidates found : each) {
                if (!(found instanceof Named(var named))) {
                    return unshared(before, after, type);
                }
                ids.addAll(named);
            }
            return new Named(ids);
        }

        private Candidates between(Head before, Head after, EntityType type) {
            List<Change> recent = inOverlay(before, after, type);
            if (recent != null) {
                Set<String> ids = new LinkedHashSet<>();
                recent.forEach(change -> ids.add(change.id()));
                return new Named(ids);
            }
            Unshared unshared = unshared(List.of(before), after, type);
            Set<String> logged = unshared.size() <= few
                    ? null
                    : inLog(position(before), position(after), type, Math.min(unshared.size(), MAX_LOGGED));
            return logged == null ? unshared : new Named(logged);
        }

        private static Unshared unshared(List<Head> before, Head after, EntityType type) {
            return Unshared.of(
                    before.stream().map(head -> head.table(type, ALLOWED)).toList(), after.table(type, ALLOWED));
        }

        /** Null unless one follows the other by first parents, and its overlay still holds the changes since. */
        private @Nullable List<Change> inOverlay(Head one, Head other, EntityType type) {
            if (one.commit().generation() > other.commit().generation()) {
                return inOverlay(other, one, type);
            }
            return ledger.isFirstParentAncestor(one.commit(), other.commit())
                    ? other.state(type).changesSince(one.state(type).stored().progress())
                    : null;
        }

        /** Goes back from both until their first parents meet. Null if that is too far, or passes a large write. */
        private @Nullable Set<String> inLog(Position one, Position other, EntityType type, long budget) {
            Set<String> ids = new LinkedHashSet<>();
            List<Position> ends = new ArrayList<>(List.of(one, other));
            long left = budget;
            while (!ends.getFirst().equals(ends.getLast())) {
                long gap = ends.getFirst().generation() - ends.getLast().generation();
                int later = gap > 0 ? 0 : 1;
                List<TableChange> changes = Math.abs(gap) < left-- ? changes(ends.get(later)) : null;
                if (changes == null) {
                    return null;
                }
                for (TableChange change : changes) {
                    if (change instanceof TableChange.Rows(int table, var rows)) {
                        left -= rows.size();
                        if (table == type.id()) {
                            rows.forEach(row -> ids.add(row.id()));
                        }
                    } else if (change.table() == type.id()) {
                        return null;
                    }
                }
                ends.set(later, Objects.requireNonNull(ledger.parent(ends.get(later))));
            }
            return ids;
        }

        /** Null if a cleanup has removed them. */
        @Nullable
        List<TableChange> changes(Position commit) {
            var committed = ledger.committedIfRetained(commit);
            return committed == null ? null : committed.changes();
        }

        private static Position position(Head head) {
            return head.commit().position();
        }
    }
}
