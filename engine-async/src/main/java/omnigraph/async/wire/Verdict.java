package omnigraph.async.wire;

import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;

/** The one table from an {@link ErrorCode} to what each door reports, and what the caller should do next. */
record Verdict(int status, String code, String action, int exitCode) {
    private static final int FAILED = 1;
    static final int EFFECTS_UNKNOWN = 2;
    private static final int CONDITION_FAILED = 4;
    private static final int TRY_AGAIN = 75;

    static Verdict of(ErrorCode code) {
        return switch (code) {
            case INVALID_SOURCE, INVALID_INPUT, CONSTRAINT_VIOLATED -> new Verdict(400, "bad_request", "fix", FAILED);
            case API_CONTRACT_MISMATCH -> new Verdict(400, "api_contract_mismatch", "fix", FAILED);
            case UNAUTHENTICATED -> new Verdict(401, "unauthorized", "fix", FAILED);
            case FORBIDDEN -> new Verdict(403, "forbidden", "refresh", FAILED);
            case NOT_FOUND -> new Verdict(404, "not_found", "fix", FAILED);
            case METHOD_NOT_ALLOWED -> new Verdict(405, "method_not_allowed", "fix", FAILED);
            case TIMED_OUT -> new Verdict(408, "request_timeout", "retry", FAILED);
            case ALREADY_EXISTS, KEY_CONFLICT, MERGE_CONFLICT, SCHEMA_CONFLICT ->
                new Verdict(409, "conflict", "refresh", FAILED);
            case WRITE_CONFLICT -> new Verdict(409, "write_conflict", "refresh", FAILED);
            case REBASE_EXHAUSTED -> new Verdict(409, "rebase_exhausted", "retry", TRY_AGAIN);
            case WRITER_BUSY -> new Verdict(409, "writer_busy", "retry", TRY_AGAIN);
            case IDEMPOTENCY_CONFLICT -> new Verdict(409, "idempotency_conflict", "fix", FAILED);
            case TRANSACTION_FAILED -> new Verdict(400, "transaction_failed", "fix", FAILED);
            case BRANCH_START_REFUSED -> new Verdict(409, "branch_start_refusal", "fix", FAILED);
            case CANNOT_PUBLISH -> new Verdict(409, "unattached_cannot_publish", "fix", FAILED);
            case BRANCH_START_NOT_RETAINED -> new Verdict(410, "branch_start_refusal", "fix", FAILED);
            case NOT_RETAINED -> new Verdict(410, "not_retained", "fix", FAILED);
            case DIFF_REFUSED -> new Verdict(409, "conflict", "refresh", FAILED);
            case CHANGE_FEED_GAP -> new Verdict(410, "change_feed_gap", "refresh", FAILED);
            case ACTOR_MISMATCH -> new Verdict(412, "actor_mismatch", "fix", CONDITION_FAILED);
            case HEAD_MOVED, BLOB_PRECONDITION_FAILED ->
                new Verdict(412, "precondition_failed", "refresh", CONDITION_FAILED);
            case LIMIT_EXCEEDED -> new Verdict(413, "payload_too_large", "fix", FAILED);
            case UNSUPPORTED_MEDIA_TYPE -> new Verdict(415, "unsupported_media_type", "fix", FAILED);
            case RANGE_NOT_SATISFIABLE -> new Verdict(416, "range_not_satisfiable", "fix", FAILED);
            case EXTERNAL_SOURCE_FAILED -> new Verdict(424, "external_blob_source", "refresh", FAILED);
            case EMBEDDING_FAILED -> new Verdict(424, "embedding_failed", "refresh", FAILED);
            case OVERLOADED -> new Verdict(429, "too_many_requests", "retry", TRY_AGAIN);
            case GRAPH_BLOCKED -> new Verdict(503, "graph_unavailable", "retry", TRY_AGAIN);
            case UNAVAILABLE, ISSUER_UNAVAILABLE, REDEPLOYED, CANCELLED ->
                new Verdict(503, "service_unavailable", "retry", TRY_AGAIN);
            case UNSUPPORTED_FORMAT, CORRUPT, STORAGE_FAILED, INTERNAL ->
                new Verdict(500, "internal", "refresh", FAILED);
            case STORAGE_FULL -> new Verdict(507, "insufficient_storage", "retry", FAILED);
            case COMMIT_UNKNOWN -> new Verdict(500, "outcome_unknown", "reconcile", EFFECTS_UNKNOWN);
        };
    }

    static int exitCodeOf(String code) {
        return Stream.of(ErrorCode.values())
                .map(Verdict::of)
                .filter(verdict -> verdict.code.equals(code))
                .map(Verdict::exitCode)
                .findFirst()
                .orElse(FAILED);
    }

    boolean effectsUnknown() {
        return exitCode == EFFECTS_UNKNOWN;
    }
}
