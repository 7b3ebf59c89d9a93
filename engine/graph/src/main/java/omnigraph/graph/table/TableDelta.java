package omnigraph.graph.table;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.type.BlobValue;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The live rows that two states of one table do not share, found without reading any. Every entity that differs is among
 * them, and so are those that a fold has only moved. The two may be of different branches and schemas.
 */
public record TableDelta(Table before, Table after, RoaringBitmap onlyBefore, RoaringBitmap onlyAfter) {

    public static TableDelta of(Table before, Table after) {
        int sharedChanges = sharedChanges(before, after);
        return new TableDelta(
                before, after, unshared(before, after, sharedChanges), unshared(after, before, sharedChanges));
    }

    /** How many rows a comparison has to look at. */
    public long size() {
        return onlyBefore.getLongCardinality() + onlyAfter.getLongCardinality();
    }

    /** Whether two stored values are equal to a reader. Where a Blob's bytes lie makes no difference. */
    public static boolean sameValue(@Nullable Object first, @Nullable Object second) {
        return (first instanceof BlobValue.Managed one && second instanceof BlobValue.Managed other)
                ? one.sha256().equals(other.sha256()) && Objects.equals(one.mediaType(), other.mediaType())
                : Objects.deepEquals(first, second);
    }

    private static RoaringBitmap unshared(Table table, Table other, int sharedChanges) {
        Map<String, Integer> otherStarts = new HashMap<>();
        for (int file = 0; file < other.files.length; file++) {
            otherStarts.put(other.files[file].data().name(), other.starts[file]);
        }
        RoaringBitmap rows = new RoaringBitmap();
        for (int file = 0; file < table.files.length; file++) {
            Integer otherStart = otherStarts.get(table.files[file].data().name());
            if (otherStart == null) {
                rows.or(table.live(table.starts[file], table.starts[file + 1]));
            } else {
                addDeadInOther(table, table.starts[file], table.starts[file + 1], other, otherStart, rows);
            }
        }
        int sharedEnd = table.overlayStart() + sharedChanges;
        addDeadInOther(table, table.overlayStart(), sharedEnd, other, other.overlayStart(), rows);
        rows.or(table.live(sharedEnd, table.rowLimit()));
        return rows;
    }

    /** The rows from {@code from} up to {@code to} are those of the other table from {@code otherFrom} on. */
    private static void addDeadInOther(Table table, int from, int to, Table other, int otherFrom, RoaringBitmap out) {
        if (from == otherFrom) {
            other.dead.forEachNotIn(table.dead, from, to, out::add);
            return;
        }
        other.dead.forEach(otherFrom, otherFrom + to - from, dead -> {
            if (table.isLive(dead - otherFrom + from)) {
                out.add(dead - otherFrom + from);
            }
        });
    }

    private static int sharedChanges(Table before, Table after) {
        int shared = 0;
        if (Table.sameColumns(before.type().columns(), after.type().columns())) {
            Iterator<Change> first = before.changes().iterator();
            Iterator<Change> second = after.changes().iterator();
            // Rows that were read from the log twice are equal, but not the same.
            while (first.hasNext()
                    && second.hasNext()
                    && Objects.deepEquals(first.next().row(), second.next().row())) {
                shared++;
            }
        }
        return shared;
    }
}
