package omnigraph.graph.cache;

/** Tells the caller to repeat the call with {@link Blocking#ALLOWED}, on a thread that may wait. */
public final class WouldBlockException extends RuntimeException {
    // It is a signal on a hot path, and has no stack trace that could go stale.
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final WouldBlockException INSTANCE = new WouldBlockException(false), PROBE = new WouldBlockException(true);

    private final boolean needsProbe;

    private WouldBlockException(boolean needsProbe) {
        super("the call would block", null, false, false);
        this.needsProbe = needsProbe;
    }

    /** Whether the call stopped to learn of other processes' commits. */
    public boolean needsProbe() {
        return needsProbe;
    }
}
