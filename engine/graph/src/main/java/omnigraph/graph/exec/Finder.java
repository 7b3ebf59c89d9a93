package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Finds the entities that extend a row, for a {@link FanOut}. */
interface Finder {
    /** Comes before any of the batch's rows. */
    default void prepare(Batch batch) {}

    /**
     * Appends the row's matches, or the first of them, and tells whether there may be more.
     *
     * @param wanted how many would fill a batch. A finder that cannot stop in the middle may exceed it
     */
    boolean find(Batch batch, int row, int wanted, IntArrayList out);

    /** Goes on with the same row. */
    default boolean findMore(int wanted, IntArrayList out) {
        return false;
    }

    default long bytes() {
        return 0;
    }
}
