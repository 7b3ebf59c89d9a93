package omnigraph.graph.export;

import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeySorter;
import omnigraph.graph.table.Slice;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** The live rows of a slice, by id. */
final class SortedSlice {
    final Slice slice;

    /** Whether they are stored in that order. */
    final boolean wasInOrder;

    private final List<Property> properties;
    private final TextColumn ids;
    private final int[] order;
    private Column @Nullable [] columns;

    SortedSlice(Slice slice, List<Property> properties) {
        this.slice = slice;
        this.properties = properties;
        ids = (TextColumn) slice.read(List.of(Property.ID)).getFirst();
        for (int row = 0; row < slice.rows(); row++) {
            if (!slice.isLive(row)) {
                ids.setNull(row);
            }
        }
        order = KeySorter.sort(ids);
        wasInOrder = ascends(order);
        // It is sure to be spilled, and this is the thread that reads ahead.
        columns = wasInOrder ? null : arrangeAll();
    }

    int rows() {
        return order.length;
    }

    Key id(int rank) {
        return Key.of(String.valueOf(ids.get(order[rank])));
    }

    Column[] columns() {
        return columns == null ? arrangeAll() : columns;
    }

    /** One column at a time stays in the processor's cache, as whole rows in random order would not. */
    private Column[] arrangeAll() {
        List<Column> others = slice.read(properties.subList(1, properties.size()));
        Column[] arranged = new Column[properties.size()];
        for (int position = 0; position < arranged.length; position++) {
            Column stored = position == 0 ? ids : others.get(position - 1);
            arranged[position] = Column.of(stored.type(), order.length);
            arranged[position].gather(stored, order, 0, order.length, 0);
        }
        return arranged;
    }

    private static boolean ascends(int[] rows) {
        for (int i = 1; i < rows.length; i++) {
            if (rows[i] < rows[i - 1]) {
                return false;
            }
        }
        return true;
    }
}
