package omnigraph.storage.store;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** What a failed request to an object store means. Only {@link #UNKNOWN} leaves open whether it took effect. */
public enum FailureClass {
    /** The store is unreachable, slow or busy. The same request may succeed later. */
    TRANSIENT(ErrorCode.UNAVAILABLE),
    /** The endpoint, bucket, credentials or permissions are wrong. */
    CONFIGURATION(ErrorCode.STORAGE_FAILED),
    NOT_FOUND(ErrorCode.STORAGE_FAILED),
    /** The condition of a request did not hold. */
    PRECONDITION(ErrorCode.STORAGE_FAILED),
    /** The store will never accept this request. */
    PERMANENT(ErrorCode.STORAGE_FAILED),
    /**
     * A write may have been made, or may yet be. No commit is in doubt unless it was that of a log entry, for which
     * the log reports {@code COMMIT_UNKNOWN}.
     */
    UNKNOWN(ErrorCode.UNAVAILABLE);

    private final ErrorCode code;

    FailureClass(ErrorCode code) {
        this.code = code;
    }

    /** The class of the nearest cause that has one. */
    public static @Nullable FailureClass of(@Nullable Throwable failure) {
        return switch (failure) {
            case null -> null;
            case Mark mark -> mark.kind;
            default -> of(failure.getCause());
        };
    }

    public GraphException failure(String message, @Nullable Throwable cause) {
        return new GraphException(code, message, new Mark(this, cause));
    }

    private static final class Mark extends RuntimeException {
        private final FailureClass kind;

        Mark(FailureClass kind, @Nullable Throwable cause) {
            super(kind.name(), cause, false, false);
            this.kind = kind;
        }
    }
}
