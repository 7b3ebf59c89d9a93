package omnigraph.graph.state;

import io.vavr.collection.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Anchor.Progress;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.SharedFile;
import omnigraph.graph.table.Table;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/**
 * A table as the log describes it: a Lance version and the changes since.
 *
 * <p>Making a {@link Table} of that reads files, so it waits until someone asks. It starts from that of an earlier state,
 * so that branches share it, and from then on each successor gets its own at the cost of the change.
 */
public final class TableState {
    /** How far apart the earlier states are that a state without a table holds on to. */
    private static final int STEP_CHANGES = 32;

    private final Base base;
    private final Vector<Change> changes;
    private final long overlayBytes;
    private final Progress progress;
    private volatile @Nullable Table table;
    /** Has the same base, and the first of these changes. Let go once there is a table. */
    private volatile @Nullable TableState earlier;

    /** {@code files} is held to keep what is cached of them. */
    private record Base(EntityType type, @Nullable TableVersion version, List<SharedFile> files, DataFiles dataFiles) {}

    private TableState(Base base, Vector<Change> changes, long overlayBytes, Progress progress, @Nullable Table table) {
        this.base = base;
        this.changes = changes;
        this.overlayBytes = overlayBytes;
        this.progress = progress;
        this.table = table;
    }

    static TableState empty(EntityType type, DataFiles files) {
        return of(type, new Anchor.Stored(type.id(), null, List.of(), Progress.NONE), files, null);
    }

    /** {@code opened} is the same as a table, if the caller has it already. */
    static TableState of(EntityType type, Anchor.Stored stored, DataFiles files, @Nullable Table opened) {
        return new TableState(
                new Base(type, stored.version(), files.share(stored.version()), files),
                Vector.ofAll(stored.overlay()),
                Change.bytes(stored.overlay()),
                stored.progress(),
                opened);
    }

    public EntityType type() {
        return base.type;
    }

    public @Nullable TableVersion base() {
        return base.version;
    }

    public long overlayBytes() {
        return overlayBytes;
    }

    public Anchor.Stored stored() {
        return new Anchor.Stored(base.type.id(), base.version, changes.asJava(), progress);
    }

    /** The changes since an earlier state among this one's first parents, or null if a large write or a fold hides them. */
    public @Nullable List<Change> changesSince(Progress then) {
        long count = progress.changes() - then.changes();
        boolean visible = then.rewrittenAt() == progress.rewrittenAt() && count >= 0 && count <= changes.size();
        return visible ? changes.takeRight((int) count).asJava() : null;
    }

    Table table(Blocking blocking) {
        Table known = table;
        if (known != null) {
            return known;
        }
        blocking.check();
        // A loop, since there may be thousands of earlier states.
        Deque<TableState> unmade = new ArrayDeque<>();
        for (TableState state = earlier; state != null; state = state.earlier) {
            unmade.push(state);
        }
        while (!unmade.isEmpty()) {
            unmade.pop().make();
        }
        return make();
    }

    private synchronized Table make() {
        Table known = table;
        if (known == null) {
            TableState start = earlier;
            known = start == null
                    ? Table.open(base.type, base.version, base.dataFiles).apply(changes)
                    : start.make().apply(changes.drop(start.changes.size()));
            table = known;
            earlier = null;
        }
        return known;
    }

    /**
     * @param result the table after these changes, if the caller has it already
     * @param forks whether other successors are likely, which should then share this state's table
     */
    TableState append(List<Change> more, @Nullable Table result, boolean forks) {
        TableState start = earlier;
        Table known = table;
        // A result comes from a head of the same commit, which may have been folded differently.
        boolean fits = result != null && known != null && result.isSuccessorOf(known, more.size());
        Table next = fits ? result : known == null ? null : known.apply(more);
        TableState after = new TableState(
                base,
                next == null ? changes.appendAll(more) : next.changes(),
                overlayBytes + Change.bytes(more),
                new Progress(progress.rewrittenAt(), progress.changes() + more.size()),
                next);
        if (next == null) {
            after.earlier =
                    forks || start == null || changes.size() - start.changes.size() >= STEP_CHANGES ? this : start;
        }
        return after;
    }

    /**
     * The same entities, from how an anchor stored this table under {@code typeThen}: if that shortens the overlay, or the
     * anchor is of this very commit and has another version.
     */
    TableState startingFrom(EntityType typeThen, Anchor.Stored stored, boolean isOfThisCommit, @Nullable Table opened) {
        List<Change> later = changesSince(stored.progress());
        if (later == null) {
            return this;
        }
        boolean isBetter = isOfThisCommit
                ? !Objects.equals(stored.version(), base.version)
                : stored.overlay().size() + later.size() < changes.size();
        return isBetter
                ? of(typeThen, stored, base.dataFiles, opened).retype(base.type).append(later, null, false)
                : this;
    }

    /** The same entities under a later schema. Files need nothing, since their columns are known by id. */
    TableState retype(EntityType later) {
        if (later.equals(base.type)) {
            return this;
        }
        List<Integer> before = base.type.columns().stream().map(Property::id).toList();
        int[] sources = later.columns().stream()
                .mapToInt(column -> before.indexOf(column.id()))
                .toArray();
        List<Change> rearranged =
                changes.map(change -> change.rearranged(sources)).asJava();
        return of(later, new Anchor.Stored(later.id(), base.version, rearranged, progress), base.dataFiles, null);
    }
}
