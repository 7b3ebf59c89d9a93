package omnigraph.graph.changes;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.changes.EntityChange.Op;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.RowsById;
import omnigraph.graph.table.ScatteredRows;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import org.jspecify.annotations.Nullable;

/**
 * Moves by id through the entities of one type that may differ. Files do not hold them in that order, so it reads those
 * that the filter wants a batch at a time.
 */
final class EntityWalk {
    private static final int MAX_BATCH = 1 << 16;
    private static final long BATCH_BYTES = 4L << 20;

    /** What a value takes as an object, beyond what it does in a column. */
    private static final int VALUE_BYTES = 32;

    private static final int UNREAD = -1;

    private final List<TypePair.Places> columns;
    private final ChangeFilter filter;
    private final Side before;
    private final Side after;
    private final int largestBatch;
    private final List<Entity> batch = new ArrayList<>();
    private int batchSize;
    private int current;

    /** The places of its rows in each side's batch. */
    private record Entity(Key id, int before, int after) {}

    /** It is before the first entity whose id is not below {@code start}, and likely to pass so many. */
    EntityWalk(TypePair types, Suspects.Rows rows, ChangeFilter filter, String start, int expected) {
        this.columns = types.columns();
        this.filter = filter;
        before = new Side(rows.before(), start);
        after = new Side(rows.after(), start);
        largestBatch = Math.clamp(BATCH_BYTES / (before.rowBytes() + after.rowBytes()), 1, MAX_BATCH);
        batchSize = Math.min(expected, largestBatch);
    }

    boolean advance() {
        if (++current >= batch.size()) {
            fill();
        }
        return !batch.isEmpty();
    }

    String id() {
        return batch.get(current).id.text();
    }

    /** Null if the filter leaves the entity out, or if it was only moved, or written again as it was. */
    @Nullable
    EntityChange change() {
        Entity entity = batch.get(current);
        String id = id();
        Image old = before.image(id, entity.before);
        Image now = after.image(id, entity.after);
        Image latest = now != null ? now : old;
        return latest == null || (old != null && now != null && isSame(old, now))
                ? null
                : new EntityChange(latest.type(), id, old, now);
    }

    private void fill() {
        current = 0;
        batch.clear();
        before.clear();
        after.clear();
        while (batch.size() < batchSize && (before.least != null || after.least != null)) {
            int order = before.least == null
                    ? 1
                    : after.least == null ? -1 : before.least.id().compareTo(after.least.id());
            Key id = Objects.requireNonNull(order <= 0 ? before.least : after.least)
                    .id();
            boolean isWanted = filter.takes(Op.of(order <= 0, order >= 0));
            batch.add(new Entity(
                    id, order <= 0 ? before.pass(isWanted) : UNREAD, order >= 0 ? after.pass(isWanted) : UNREAD));
        }
        // A walk that needs another batch is among entities that give no change.
        batchSize = Math.min(2 * batchSize, largestBatch);
    }

    /** A property that one side lacks is null there. */
    private boolean isSame(Image old, Image now) {
        for (TypePair.Places places : columns) {
            if (!TableDelta.sameValue(value(old, places.before()), value(now, places.after()))) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Object value(Image image, int place) {
        return place == TypePair.ABSENT ? null : image.stored(place);
    }

    private static final class Side {
        private final @Nullable Table table;
        private final RowsById.@Nullable Cursor cursor;
        private final IntArrayList rows = new IntArrayList();

        /** Of each column after the id, the values of those rows. Null until one is asked for. */
        private @Nullable List<@Nullable Object[]> values;

        RowsById.@Nullable Entry least;

        Side(@Nullable RowsById suspects, String start) {
            table = suspects == null ? null : suspects.table();
            cursor = suspects == null ? null : suspects.from(Key.of(start));
            least = cursor == null ? null : cursor.next();
        }

        long rowBytes() {
            return table == null
                    ? 0
                    : ScatteredRows.rowBytes(table)
                            + (long) VALUE_BYTES * table.type().columns().size();
        }

        void clear() {
            rows.clear();
            values = null;
        }

        /** Moves past the least row, and returns its place in the batch. */
        int pass(boolean isWanted) {
            if (isWanted) {
                rows.add(Objects.requireNonNull(least).row());
            }
            least = Objects.requireNonNull(cursor).next();
            return isWanted ? rows.size() - 1 : UNREAD;
        }

        @Nullable
        Image image(String id, int place) {
            if (table == null || place == UNREAD) {
                return null;
            }
            List<Property> stored = table.type().columns();
            if (values == null) {
                var scattered = new ScatteredRows(table, rows.toIntArray());
                values = stored.stream().skip(1).map(scattered::read).toList();
            }
            @Nullable Object[] row = new Object[stored.size()];
            row[0] = id;
            for (int position = 1; position < row.length; position++) {
                row[position] = values.get(position - 1)[place];
            }
            return new Image(table.type(), row);
        }
    }
}
