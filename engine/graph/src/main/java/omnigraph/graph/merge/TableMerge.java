package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.merge.Pairing.Verdict;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.table.TableEdit;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.RowBuffer;
import omnigraph.graph.write.Sealed;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One table of a merge's result: its host's, with some entities paired and put right. */
final class TableMerge {
    private final EntityType type;
    private final Heads heads;
    private final Head host;
    private final Workshop shop;
    private final Draft draft;

    /** Those to pair, and any more that the target has changed since an earlier pairing. */
    private final Candidates candidates;

    private final Candidates later;

    /** The entities that the source changed, as far as they are few. A later target needs just these paired again. */
    private final Set<String> touched = new LinkedHashSet<>();

    /** Whether {@link #touched} has them all. It always has those that a small merge writes. */
    private boolean knowsAllTouched;

    private @Nullable TableDelta edit;
    private @Nullable TableChange change;

    private TableMerge(
            EntityType type,
            Heads heads,
            Head host,
            Workshop shop,
            Candidates candidates,
            Candidates later,
            boolean coversSource) {
        this.type = type;
        this.heads = heads;
        this.host = host;
        this.shop = shop;
        this.candidates = candidates;
        this.later = later;
        this.knowsAllTouched = coversSource;
        this.draft = new Draft(host, shop.limits());
    }

    /** The source's table as it is. */
    static TableMerge ofSource(EntityType type, Heads heads, Workshop shop) {
        return new TableMerge(type, heads, heads.source(), shop, Candidates.NONE, Candidates.NONE, false);
    }

    /** Chooses the host that leaves the least to do. */
    static TableMerge plan(EntityType type, Heads heads, Workshop shop, Candidates.Finder finder) {
        Head source = heads.source();
        Head target = heads.target();
        Candidates bySource = finder.between(heads.bases(), source, type);
        // A branch that keeps up with its parent moves to the parent's newer files, or the two would share ever less.
        boolean catchesUp = source.line().branch().equals(target.line().from())
                && !Objects.equals(source.state(type).base(), target.state(type).base());
        if (bySource.size() <= shop.fewRows() && !catchesUp) {
            return new TableMerge(type, heads, target, shop, bySource, Candidates.NONE, true);
        }
        Candidates byTarget = finder.between(heads.bases(), target, type);
        Candidates apart = Candidates.Unshared.of(List.of(target.table(type, ALLOWED)), source.table(type, ALLOWED));
        boolean sourceIsLess = bySource.size() <= apart.size();
        Candidates toCopy = sourceIsLess ? bySource : apart;
        // Adopting a table logs its overlay again.
        long adopting =
                2 * byTarget.size() + source.table(type, ALLOWED).changes().size();
        return (catchesUp ? apart : toCopy).size() > Math.max(shop.fewRows(), adopting)
                ? new TableMerge(type, heads, source, shop, byTarget, Candidates.NONE, false)
                : new TableMerge(type, heads, target, shop, toCopy, Candidates.NONE, sourceIsLess);
    }

    /**
     * The same table for a later target. A few rows are paired anew; a table that was stored or adopted takes what
     * the target has changed meanwhile.
     *
     * @param result the whole result that this table is part of
     */
    TableMerge again(Heads newer, Head result, Candidates.Finder finder) {
        Candidates since =
                followsTarget() ? finder.between(List.of(heads.target()), newer.target(), type) : Candidates.NONE;
        return change instanceof TableChange.Rewritten
                ? new TableMerge(type, newer, result, shop, Candidates.NONE, since, false)
                : new TableMerge(
                        type, newer, newer.target(), shop, new Candidates.Named(touched), since, knowsAllTouched);
    }

    /** Whether {@link #again} costs what the target has changed. */
    boolean followsTarget() {
        return !knowsAllTouched || change instanceof TableChange.Rewritten;
    }

    long laterRows() {
        return later.size();
    }

    EntityType type() {
        return type;
    }

    Head host() {
        return host;
    }

    boolean isOnTarget() {
        return host == heads.target();
    }

    boolean isEdited() {
        return edit != null;
    }

    Table table() {
        return edit == null ? host.table(type, ALLOWED) : edit.after();
    }

    /** From the host's table to the result's. */
    TableDelta edit() {
        return edit == null ? new TableDelta(table(), table(), new RoaringBitmap(), new RoaringBitmap()) : edit;
    }

    void pair(Conflicts conflicts) {
        if (candidates.size() + later.size() == 0) {
            return;
        }
        Run run = new Run(conflicts);
        run.pairing.forEach(candidates, run::pair);
        run.pairing.forEach(later, entity -> {
            if (!(candidates instanceof Candidates.Named(var paired) && paired.contains(entity.id()))) {
                run.pair(entity);
            }
        });
        run.finish();
    }

    /** Stores what does not suit the log. Gives the change to the target's table, if there is one. */
    @Nullable
    TableChange seal(Map<Integer, Table> tables) {
        Sealed sealed = draft.seal();
        var base = host.state(type).base();
        change = sealed.changes().isEmpty() ? null : sealed.changes().getFirst();
        if (change instanceof TableChange.Rewritten(int _, var version, var _)) {
            shop.leftovers().add(type, Objects.requireNonNull(version), base);
        } else if (!isOnTarget()) {
            change =
                    new TableChange.Rewritten(type.id(), base, table().changes().asJava());
        }
        if (change != null) {
            tables.put(type.id(), sealed.tables().getOrDefault(type.id(), table()));
        }
        return change;
    }

    private final class Run {
        final Pairing pairing = new Pairing(type, heads, host, shop.options());
        private final RowBuffer taken = draft.newRows(type);
        private final RoaringBitmap replaced = new RoaringBitmap();
        private final RoaringBitmap deleted = new RoaringBitmap();
        private final Conflicts conflicts;
        private long written;

        Run(Conflicts conflicts) {
            this.conflicts = conflicts;
            shop.leftovers().add(taken);
        }

        void pair(Lineup.Entity entity) {
            switch (pairing.decide(entity)) {
                case Verdict.Keep _ -> {
                    if (knowsAllTouched && pairing.isChangedBySource(entity)) {
                        knowsAllTouched = touched.size() - written < shop.fewRows();
                        touched.add(entity.id());
                    }
                }
                case Verdict.Take(var values) -> {
                    int row = pairing.rowInHost(entity);
                    if (row != Table.NO_ROW) {
                        (values == null ? deleted : replaced).add(row);
                    }
                    if (values != null) {
                        taken.add(values);
                    }
                    if (written++ <= shop.maxLoggedRows()) {
                        touched.add(entity.id());
                    }
                }
                case Verdict.Clash(var conflict) -> conflicts.add(conflict);
            }
        }

        void finish() {
            if (written > 0) {
                draft.delete(type, deleted);
                draft.put(taken, replaced);
                var result = new TableEdit(host.table(type, ALLOWED), draft.table(type, ALLOWED));
                edit = new TableDelta(result.before(), result.after(), result.removed(), result.added());
            }
        }
    }
}
