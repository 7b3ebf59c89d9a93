package omnigraph.graph.write;

/** How one handle orders its writes, and what it does about those of others. */
public enum WriteMode {
    /** Each write runs in its turn against the newest head, and again if another process moves it. Serializable. */
    QUEUED,
    /** As {@link #QUEUED}, and while the handle is open no other can write. */
    SINGLE,
    /** Mutations and transactions run in parallel, and fail if a rival changed what they change. Permits write skew. */
    OPTIMISTIC
}
