package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrays;

/** Room for one int for each row of a batch, which is only as large as the batches have been. */
final class Selection {
    private int[] values = IntArrays.EMPTY_ARRAY;

    /** What the array held before may be lost. */
    int[] reserve(int rows) {
        values = IntArrays.grow(values, rows, 0);
        return values;
    }
}
