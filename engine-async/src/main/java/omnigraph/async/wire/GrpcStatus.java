package omnigraph.async.wire;

/** The statuses with which a gRPC call can fail. Each follows from the HTTP status, so the two doors cannot disagree. */
public enum GrpcStatus {
    UNKNOWN(2),
    INVALID_ARGUMENT(3),
    DEADLINE_EXCEEDED(4),
    NOT_FOUND(5),
    PERMISSION_DENIED(7),
    RESOURCE_EXHAUSTED(8),
    FAILED_PRECONDITION(9),
    ABORTED(10),
    UNIMPLEMENTED(12),
    INTERNAL(13),
    UNAVAILABLE(14),
    UNAUTHENTICATED(16);

    private final int number;

    GrpcStatus(int number) {
        this.number = number;
    }

    static GrpcStatus of(Verdict verdict) {
        return switch (verdict.status()) {
            case 400, 416 -> INVALID_ARGUMENT;
            case 401 -> UNAUTHENTICATED;
            case 403 -> PERMISSION_DENIED;
            case 404, 410 -> NOT_FOUND;
            case 405, 415 -> UNIMPLEMENTED;
            case 408 -> DEADLINE_EXCEEDED;
            case 409 -> ABORTED;
            case 412, 424 -> FAILED_PRECONDITION;
            case 413, 507 -> RESOURCE_EXHAUSTED;
            case 429, 503 -> UNAVAILABLE;
            default -> verdict.effectsUnknown() ? UNKNOWN : INTERNAL;
        };
    }

    public int number() {
        return number;
    }
}
