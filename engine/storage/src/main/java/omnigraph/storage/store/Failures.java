package omnigraph.storage.store;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** The failures of storage, worded once. A place is a path or a key. */
public final class Failures {
    private Failures() {}

    public static GraphException failed(String verb, Object place, Throwable cause) {
        return new GraphException(ErrorCode.STORAGE_FAILED, "cannot %s %s: %s".formatted(verb, place, cause), cause);
    }

    public static GraphException corrupt(Object place, String why) {
        return new GraphException(ErrorCode.CORRUPT, "%s is damaged: %s".formatted(place, why));
    }
}
