package omnigraph.planner;

/**
 * The price of each kind of work, in units of about five nanoseconds. The planner adds them up to choose a plan, and a
 * running query to know when to look at its deadline or leave an event loop.
 */
public final class Costs {
    /** To scan, copy, compare or accumulate one value. */
    public static final int ROW = 1;
    /** To find one value in a hash table that the query built. */
    public static final int HASH = 4;
    /** To find a key, or a node's edges, in an index. It usually misses the processor's caches. */
    public static final int SEEK = 16;
    /** To start a scan. Dearer than a seek, so that a table that is small for now is still entered by its key. */
    public static final int SCAN = 24;
    /** To find both ends of a range. */
    public static final int RANGE = 22;
    /** To follow one edge. */
    public static final int EDGE = 2;
    /** To start a subquery again. */
    public static final int APPLY = 12;
    /** To hand out one value, and for the caller to encode it. */
    public static final int OUTPUT = 10;

    private Costs() {}
}
