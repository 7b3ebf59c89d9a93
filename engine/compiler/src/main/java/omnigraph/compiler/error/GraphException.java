package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** A failure with a code. Its message names the cause and the place, for the person who must fix it. */
public final class GraphException extends RuntimeException {
    private final ErrorCode code;
    private final transient @Nullable ErrorDetail detail;

    public GraphException(ErrorCode code, String message) {
        this(code, message, null, null);
    }

    public GraphException(ErrorCode code, String message, ErrorDetail detail) {
        this(code, message, detail, null);
    }

    public GraphException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, null, cause);
    }

    private GraphException(ErrorCode code, String message, @Nullable ErrorDetail detail, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.detail = detail;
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
        return new GraphException(code, place + ": " + getMessage(), detail, getCause());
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
