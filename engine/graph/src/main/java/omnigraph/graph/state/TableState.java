package omnigraph.graph.state;

import io.vavr.collection.Vector;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.SharedFile;
import omnigraph.graph.table.Table;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/**
 * A table as the log describes it: a Lance version and the changes since.
 *
 * <p>Making a {@link Table} of that reads files, so it waits until someone asks. From then on each successor gets its
 * own from this one's, at the cost of the change.
 */
public final class TableState {
    private final Base base;
    private final Vector<Change> changes;
    private final long overlayBytes;
    private volatile @Nullable Table table;

    /** {@code files} is held to keep what is cached of them. */
    private record Base(EntityType type, @Nullable TableVersion version, List<SharedFile> files, DataFiles dataFiles) {}

    private TableState(Base base, Vector<Change> changes, long overlayBytes, @Nullable Table table) {
        this.base = base;
        this.changes = changes;
        this.overlayBytes = overlayBytes;
        this.table = table;
    }

    /** {@code opened} is the version as a table, if the caller has it already. */
    static TableState of(EntityType type, @Nullable TableVersion version, DataFiles files, @Nullable Table opened) {
        // One opened under another schema is of no use.
        Table table = opened != null && opened.type().equals(type) ? opened : null;
        return new TableState(new Base(type, version, files.share(version), files), Vector.empty(), 0, table);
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

    Vector<Change> changes() {
        return changes;
    }

    Table table(Blocking blocking) {
        Table known = table;
        if (known != null) {
            return known;
        }
        blocking.check();
        synchronized (this) {
            known = table;
            if (known == null) {
                known = Table.open(base.type, base.version, base.dataFiles).apply(changes);
                table = known;
            }
            return known;
        }
    }

    /** {@code result} is the table after these changes, if the caller has it already. */
    TableState append(List<Change> more, @Nullable Table result) {
        Table known = table;
        Table next = result != null || known == null ? result : known.apply(more);
        Vector<Change> all = next == null ? changes.appendAll(more) : next.changes();
        return new TableState(base, all, overlayBytes + Change.bytes(more), next);
    }

    TableState fold(Event.Folded fold, @Nullable Table opened) {
        if (!Objects.equals(base.version, fold.base())) {
            return this;
        }
        Vector<Change> later = changes.dropWhile(change -> change.generation() <= fold.generation());
        return of(base.type, fold.version(), base.dataFiles, opened).append(later.asJava(), null);
    }

    /** The same entities under a later schema. Files need nothing, since their columns are known by id. */
    TableState retype(EntityType later) {
        List<Integer> before = base.type.columns().stream().map(Property::id).toList();
        int[] sources = later.columns().stream()
                .mapToInt(column -> before.indexOf(column.id()))
                .toArray();
        return of(later, base.version, base.dataFiles, null)
                .append(changes.map(change -> change.rearranged(sources)).asJava(), null);
    }
}
