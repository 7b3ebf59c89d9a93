package omnigraph.graph.cache;

/** A recipe for a value computed from immutable data. Equal recipes give equal values, so it is its own cache key. */
public interface Derivation<T> {
    T compute();

    /** About how much heap the value holds. */
    long bytes(T value);
}
