package omnigraph.graph.changes;

import java.util.List;
import java.util.Objects;
import omnigraph.graph.changes.EntityChange.Op;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.RowsById;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.table.TableReader;
import org.jspecify.annotations.Nullable;

/** Moves by id through the entities of one type that may differ. It reads values only when asked. */
final class EntityWalk {
    private final List<TypePair.Places> columns;
    private final Side before;
    private final Side after;

    /** It is before the first entity whose id is not below {@code start}. */
    EntityWalk(TypePair types, Suspects.Rows rows, String start) {
        columns = types.columns();
        before = new Side(rows.before(), start);
        after = new Side(rows.after(), start);
    }

    boolean advance() {
        before.passCurrent();
        after.passCurrent();
        if (before.least == null || after.least == null) {
            before.isCurrent = before.least != null;
            after.isCurrent = after.least != null;
        } else {
            int order = before.least.id().compareTo(after.least.id());
            before.isCurrent = order <= 0;
            after.isCurrent = order >= 0;
        }
        return before.isCurrent || after.isCurrent;
    }

    String id() {
        Side side = after.isCurrent ? after : before;
        return side.reader().id(side.row());
    }

    /** What happened to the entity, if anything did. */
    Op op() {
        return Op.of(before.isCurrent, after.isCurrent);
    }

    /** Null if the entity was only moved, or written again as it was. */
    @Nullable
    EntityChange change() {
        Image old = before.image();
        Image now = after.image();
        if (old != null && now != null && isSame(old, now)) {
            return null;
        }
        Image latest = now != null ? now : Objects.requireNonNull(old);
        return new EntityChange(latest.type(), String.valueOf(latest.stored(0)), old, now);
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
        private final RowsById.@Nullable Cursor cursor;
        RowsById.@Nullable Entry least;

        /** Whether its least row is that of the current entity. */
        boolean isCurrent;

        Side(@Nullable RowsById rows, String start) {
            cursor = rows == null ? null : rows.from(Key.of(start));
            least = cursor == null ? null : cursor.next();
        }

        void passCurrent() {
            if (isCurrent) {
                least = Objects.requireNonNull(cursor).next();
            }
        }

        @Nullable
        Image image() {
            return isCurrent ? new Image(reader().table().type(), reader().row(row())) : null;
        }

        TableReader reader() {
            return Objects.requireNonNull(cursor).reader();
        }

        int row() {
            return Objects.requireNonNull(least).row();
        }
    }
}
