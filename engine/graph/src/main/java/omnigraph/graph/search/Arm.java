package omnigraph.graph.search;

/** One {@code nearest} or {@code bm25} of one run of a query. */
public interface Arm {
    /** Offers every live, matching row that {@code hits} might keep, once. An exact arm may skip only what is beyond its bar. */
    void search(Matches matches, Hits hits);
}
