package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A list of rows for each of some rows. That of the i-th owner begins at {@code starts[i]} in {@code rows}.
 *
 * @param owners in ascending order; left empty if every row has a list
 */
@SuppressWarnings("ArrayRecordComponent")
record RowLists(int[] owners, int[] starts, int[] rows) {
    static final RowLists NONE = of(0, _ -> null);

    /** {@code lists} gives null for a row that has none. */
    static RowLists of(int rowLimit, IntFunction<@Nullable IntList> lists) {
        IntArrayList owners = new IntArrayList();
        IntArrayList starts = IntArrayList.of(0);
        IntArrayList rows = new IntArrayList();
        for (int row = 0; row < rowLimit; row++) {
            IntList list = lists.apply(row);
            if (list != null) {
                owners.add(row);
                rows.addAll(list);
                starts.add(rows.size());
            }
        }
        return new RowLists(
                owners.size() == rowLimit ? new int[0] : owners.toIntArray(), starts.toIntArray(), rows.toIntArray());
    }

    static RowLists readFrom(ByteBuffer in) {
        return new RowLists(readInts(in), readInts(in), readInts(in));
    }

    void writeTo(ByteBuffer out) {
        for (int[] ints : List.of(owners, starts, rows)) {
            out.putInt(ints.length).asIntBuffer().put(ints);
            out.position(out.position() + Integer.BYTES * ints.length);
        }
    }

    /** As written, and near enough in memory. */
    int bytes() {
        return Integer.BYTES * (3 + owners.length + starts.length + rows.length);
    }

    int size() {
        return starts.length - 1;
    }

    /** Which list is the row's. Negative if it has none. */
    int position(int row) {
        return owners.length < size() ? row : Arrays.binarySearch(owners, row);
    }

    private static int[] readInts(ByteBuffer in) {
        int[] ints = new int[in.getInt()];
        in.asIntBuffer().get(ints);
        in.position(in.position() + Integer.BYTES * ints.length);
        return ints;
    }
}
