package omnigraph.storage.store;

import java.util.regex.Pattern;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** The failures of storage, worded once. A place is a path or a key. */
public final class Failures {
    /** Neither the JDK nor Lance passes on the system's error number, only its text: that of ENOSPC and of EDQUOT. */
    private static final Pattern NO_SPACE = Pattern.compile("No space left on device|Dis[ck] quota exceeded");

    private Failures() {}

    public static GraphException failed(String verb, Object place, Throwable cause) {
        return isOutOfSpace(cause)
                ? new GraphException(
                        ErrorCode.STORAGE_FULL, "cannot %s %s: the disk is full".formatted(verb, place), cause)
                : new GraphException(ErrorCode.STORAGE_FAILED, "cannot %s %s: %s".formatted(verb, place, cause), cause);
    }

    public static boolean isOutOfSpace(Throwable failure) {
        return NO_SPACE.matcher(String.valueOf(failure.getMessage())).find()
                || (failure.getCause() != null && isOutOfSpace(failure.getCause()));
    }

    public static GraphException corrupt(Object place, String why) {
        return new GraphException(ErrorCode.CORRUPT, "%s is damaged: %s".formatted(place, why));
    }

    public static GraphException missing(Object place) {
        return corrupt(place, "it is missing");
    }
}
