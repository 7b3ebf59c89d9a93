package omnigraph.graph.table;

import io.vavr.collection.HashMap;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.index.Key;
import org.jspecify.annotations.Nullable;

/** The changes that a table has had since its Lance version, oldest first, with indexes. Persistent. */
final class Overlay {
    static final int ABSENT = -1;

    private final EntityType type;
    private final Vector<Change> changes;
    /** The first is the index of ids. */
    private final List<Index> indexes;

    private final RecentEnds sources;
    private final RecentEnds targets;

    private Overlay(
            EntityType type, Vector<Change> changes, List<Index> indexes, RecentEnds sources, RecentEnds targets) {
        this.sources = sources;
        this.targets = targets;
        this.type = type;
        this.changes = changes;
        this.indexes = indexes;
    }

    static Overlay empty(EntityType type) {
        List<Index> indexes = Stream.concat(Table.checkedKeys(type).stream(), type.constraints().indexes().stream())
                .filter(columns -> columns.stream().allMatch(Overlay::hasKeys))
                .map(columns -> Table.canonical(type, columns))
                .distinct()
                .map(columns -> Index.empty(type, columns))
                .toList();
        return new Overlay(type, Vector.empty(), indexes, new RecentEnds(true), new RecentEnds(false));
    }

    private static boolean hasKeys(Property column) {
        return column.type() instanceof Scalar || column.type() instanceof ValueType.EnumOf;
    }

    Vector<Change> changes() {
        return changes;
    }

    int size() {
        return changes.size();
    }

    Change change(int offset) {
        return changes.get(offset);
    }

    /** Of use only for an edge type. */
    RecentEnds ends(boolean forward) {
        return forward ? sources : targets;
    }

    /** The offset of the newest change to this id, which may be a delete, or {@link #ABSENT}. */
    int latest(Key id) {
        Posting newest = indexes.getFirst().postings(id);
        return newest == null ? ABSENT : newest.offset;
    }

    /** Visits the offset of each live change with this key, and perhaps of dead ones. */
    void lookup(List<Property> columns, Key key, IntConsumer action) {
        if (changes.isEmpty()) {
            return;
        }
        for (Index index : indexes) {
            if (Table.sameColumns(index.columns, columns)) {
                for (Posting posting = index.postings(key); posting != null; posting = posting.older) {
                    action.accept(posting.offset);
                }
                return;
            }
        }
        Index unkept = Index.empty(type, columns);
        for (int offset = 0; offset < size(); offset++) {
            if (key.equals(unkept.keyOf(change(offset)))) {
                action.accept(offset);
            }
        }
    }

    /** {@code isDead} tells which earlier offsets the indexes may forget. */
    Overlay append(Change change, IntPredicate isDead) {
        List<Index> updated = new ArrayList<>(indexes.size());
        for (Index index : indexes) {
            updated.add(index.with(change, size(), isDead));
        }
        return new Overlay(type, changes.append(change), updated, sources.forSuccessor(), targets.forSuccessor());
    }

    private static final class Posting {
        final int offset;
        final @Nullable Posting older;

        Posting(int offset, @Nullable Posting older) {
            this.offset = offset;
            this.older = older;
        }
    }

    private static final class Index {
        final List<Property> columns;
        private final int[] positions;
        private final HashMap<Key, Posting> postings;

        private Index(List<Property> columns, int[] positions, HashMap<Key, Posting> postings) {
            this.columns = columns;
            this.positions = positions;
            this.postings = postings;
        }

        static Index empty(EntityType type, List<Property> columns) {
            return new Index(columns, columns.stream().mapToInt(type::position).toArray(), HashMap.empty());
        }

        @Nullable
        Posting postings(Key key) {
            return postings.get(key).getOrNull();
        }

        @Nullable
        Key keyOf(Change change) {
            @Nullable Object[] row = change.row();
            @Nullable Object[] values = new Object[positions.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = positions[i] < row.length ? row[positions[i]] : null;
            }
            return Key.of(values);
        }

        Index with(Change change, int offset, IntPredicate isDead) {
            Key key = keyOf(change);
            if (key == null) {
                return this;
            }
            // Without this, a row that is updated again and again would grow a long list.
            Posting older = postings(key);
            while (older != null && isDead.test(older.offset)) {
                older = older.older;
            }
            return new Index(columns, positions, postings.put(key, new Posting(offset, older)));
        }
    }
}
