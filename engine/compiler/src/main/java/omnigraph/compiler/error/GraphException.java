package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** A failure with a code. Its message names the cause and the place, for the person who must fix it. */
public final class GraphException extends RuntimeException {
    private final ErrorCode code;
    private final transient @Nullable ErrorDetail detail;
    private final boolean partial;

    public GraphException(ErrorCode code, String message) {
        this(code, message, null, null, false);
    }

    public GraphException(ErrorCode code, String message, ErrorDetail detail) {
        this(code, message, detail, null, false);
    }

    public GraphException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, null, cause, false);
    }

    private GraphException(
            ErrorCode code, String message, @Nullable ErrorDetail detail, @Nullable Throwable cause, boolean partial) {
        // A flood is refused thousands of times a second, and nobody reads those traces.
        super(message, cause, true, code != ErrorCode.OVERLOADED);
        this.code = code;
        this.detail = detail;
        this.partial = partial;
    }

    public static GraphException invalidInput(String message) {
        return new GraphException(ErrorCode.INVALID_INPUT, message);
    }

    public static GraphException limitExceeded(String setting, long limit, long actual) {
        return new GraphException(
                ErrorCode.LIMIT_EXCEEDED,
                "%s is %d, but this needs at least %d".formatted(setting, limit, actual),
                new ErrorDetail.ResourceLimit(setting, limit, actual));
    }

    /** The same failure, with the place where it happened put before its message. */
    public GraphException at(String place) {
        return new GraphException(code, place + ": " + getMessage(), detail, getCause(), partial);
    }

    /** The same failure, of a request whose earlier step stands. */
    public GraphException after(String step) {
        return new GraphException(code, "%s, but then: %s".formatted(step, getMessage()), detail, getCause(), true);
    }

    public boolean isPartial() {
        return partial;
    }

    public ErrorCode code() {
        return code;
    }

    public @Nullable ErrorDetail detail() {
        return detail;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
