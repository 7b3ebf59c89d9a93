package omnigraph.graph.search;

import omnigraph.graph.cache.Blocking;

/** Holds a search to the limits of its query. */
public interface Meter {
    /**
     * The work between two looks at the limits: about 150 microseconds. It is also all that a query may do on an event
     * loop.
     */
    long WORK_SLICE = 30_000;

    Blocking blocking();

    /** Records work, in the units of {@link omnigraph.planner.Costs}, and throws if the query must stop. */
    void work(long units);

    /** Records that the query holds so many more bytes, or fewer. */
    void allocate(long bytes);

    /** Throws if the query was cancelled or is out of time: for one that waits rather than works. */
    void checkWanted();
}
