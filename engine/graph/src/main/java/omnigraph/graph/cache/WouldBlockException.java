package omnigraph.graph.cache;

/** Tells the caller to repeat the call with {@link Blocking#ALLOWED}, on a thread that may wait. */
public final class WouldBlockException extends RuntimeException {
    // It is a signal on a hot path, and has no stack trace that could go stale.
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final WouldBlockException INSTANCE = new WouldBlockException();

    private WouldBlockException() {
        super("the call would block", null, false, false);
    }
}
