package omnigraph.graph.table;

import java.util.Objects;
import omnigraph.storage.column.ObjectColumn;
import org.jspecify.annotations.Nullable;

/** What one commit did to one entity. */
public final class Change {
    public enum Kind {
        /** The id was not in the table, so applying this needs no lookup. */
        INSERT,
        REPLACE,
        DELETE
    }

    private final Kind kind;
    private final @Nullable Object[] row;

    /** {@code row} is in the order of its type's columns. A delete has only the id. Nobody changes it afterwards. */
    public Change(Kind kind, @Nullable Object[] row) {
        this.kind = kind;
        this.row = row;
    }

    public Kind kind() {
        return kind;
    }

    public String id() {
        return (String) Objects.requireNonNull(row[0]);
    }

    public @Nullable Object[] row() {
        return row;
    }

    /** This change with its values taken from the given positions; a negative one gives null. */
    public Change rearranged(int[] sources) {
        if (kind == Kind.DELETE) {
            return this;
        }
        @Nullable Object[] values = new Object[sources.length];
        for (int position = 0; position < values.length; position++) {
            values[position] = sources[position] < 0 ? null : row[sources[position]];
        }
        return new Change(kind, values);
    }

    public static long bytes(Iterable<Change> changes) {
        long bytes = 0;
        for (Change change : changes) {
            bytes += bytes(change.row);
        }
        return bytes;
    }

    /** About how much heap a row holds in an overlay. */
    public static long bytes(@Nullable Object[] row) {
        long bytes = 160;
        for (Object value : row) {
            bytes += 4 + ObjectColumn.bytesOf(value);
        }
        return bytes;
    }
}
