package omnigraph.graph.search;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The live rows of the ranked table for which the query's {@code match} has at least one row. */
public interface Matches {
    /** Whether that is every live row, so that there is nothing to ask. */
    boolean isEverything();

    /**
     * Moves those that match to the front of the first {@code count} rows, in order, and counts them. The rows are
     * distinct, and may be dead. Asking about many at once is much cheaper than one by one.
     */
    int retain(int[] rows, int count);

    /**
     * All of them, or null if listing them takes more than {@code budget}, in the units of {@link
     * omnigraph.planner.Costs}. A later call goes on where this one stopped. The caller must not change the result.
     */
    @Nullable
    RoaringBitmap list(long budget);
}
