package omnigraph.graph.table;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongArray;
import omnigraph.graph.index.Key;
import org.jspecify.annotations.Nullable;

/**
 * Marks the rows of node files at which an overlay's edges may start, so that a hop from any other looks up no id. An
 * overlay takes over the marks of the one that it extends, and readers add those of its last changes. Forks share the
 * bits, since a mark too many costs only a lookup.
 */
final class RecentEnds {
    private static final int CHANGES_WITHOUT_BLOCKING = 128;

    private final boolean forward;
    private volatile @Nullable Marks marks;
    /** Hops that found no marks for their node files. It need not be exact. */
    private int misses;

    /** Good for the first {@code changes} of the overlay, and for the node tables that share this array of files. */
    record Marks(WeakReference<SharedFile[]> files, AtomicLongArray bits, int changes) {
        boolean has(int row) {
            return (bits.getPlain(row >>> 6) >>> row & 1) != 0;
        }
    }

    RecentEnds(boolean forward) {
        this.forward = forward;
    }

    RecentEnds forSuccessor() {
        RecentEnds next = new RecentEnds(forward);
        next.marks = marks;
        next.misses = misses;
        return next;
    }

    /** Null until so many hops have lacked them that making them pays. */
    @Nullable
    Marks of(Table edges, TableReader nodes) {
        int changes = edges.overlay.size();
        Marks known = marks;
        if (known == null || !known.files.refersTo(nodes.table().files)) {
            if (++misses < changes) {
                return null;
            }
            var bits = new AtomicLongArray(nodes.table().overlayStart() / Long.SIZE + 1);
            known = new Marks(new WeakReference<>(nodes.table().files), bits, 0);
        }
        if (known.changes < changes) {
            if (changes - known.changes > CHANGES_WITHOUT_BLOCKING) {
                nodes.blocking.check();
            }
            mark(edges, known, nodes);
            known = new Marks(known.files, known.bits, changes);
            marks = known;
            misses = 0;
        }
        return known;
    }

    private void mark(Table edges, Marks known, TableReader nodes) {
        int end = edges.type().position(Table.byEnd(forward).getFirst());
        for (int offset = known.changes; offset < edges.overlay.size(); offset++) {
            Change change = edges.overlay.change(offset);
            if (change.kind() != Change.Kind.DELETE && change.row()[end] instanceof String id) {
                nodes.forEachInFiles(
                        Key.of(id), row -> known.bits.accumulateAndGet(row >>> 6, 1L << row, (a, b) -> a | b));
            }
        }
    }
}
