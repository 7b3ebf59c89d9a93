package omnigraph.graph.cache;

/** Whether the calling thread may wait for a disk, a lock or a long computation. */
public enum Blocking {
    ALLOWED,
    /** For event loops. A call that would have to wait throws {@link WouldBlockException} and has no effect. */
    FORBIDDEN;

    /** Comes before anything slow. */
    public void check() {
        if (this == FORBIDDEN) {
            throw WouldBlockException.INSTANCE;
        }
    }

    /** Comes before a read of the log's end, for which a caller can wait without a thread. */
    public void checkProbe() {
        if (this == FORBIDDEN) {
            throw WouldBlockException.PROBE;
        }
    }
}
