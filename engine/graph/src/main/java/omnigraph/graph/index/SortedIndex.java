package omnigraph.graph.index;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import omnigraph.storage.column.Column;

/** The rows of a file in order of one scalar column. Rows with a null there are left out. */
public final class SortedIndex {
    private final int[] rows;

    public SortedIndex(Column values) {
        ValueOrder order = ValueOrder.of(values.type(), values.type());
        rows = IntStream.range(0, values.size())
                .filter(row -> !values.isNull(row))
                .toArray();
        IntArrays.mergeSort(rows, (a, b) -> order.compare(values, a, values, b));
    }

    /** The first number from {@code from} up to {@code to} that fails a test which all later ones fail too. */
    public static int firstNot(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public int size() {
        return rows.length;
    }

    public int row(int position) {
        return rows[position];
    }

    public long bytes() {
        return (long) Integer.BYTES * rows.length;
    }
}
