package omnigraph.graph.vector;

/** What one vector costs a search, in the units of {@link omnigraph.planner.Costs}. */
final class Prices {
    private Prices() {}

    static int scan(int dimension) {
        return 2 + dimension / 28;
    }

    /** Rows that lie apart are not fetched ahead. {@code share} of the table's are read. */
    static double scan(int dimension, double share) {
        return scan(dimension) * (2 - share);
    }

    /** A walk also misses the processor's caches, and keeps its queues in order. */
    static int visit(int dimension) {
        return 20 + dimension / 12;
    }

    /** What walks may spend in place of a scan that costs this much. If they give up, the search has lost no more. */
    static long allowance(double scan) {
        return (long) (scan / 2);
    }
}
