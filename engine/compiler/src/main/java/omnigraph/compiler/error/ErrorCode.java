package omnigraph.compiler.error;

/** Why an operation failed. Only {@link #COMMIT_UNKNOWN} leaves open whether it changed anything. */
public enum ErrorCode {
    /** A schema or query that does not compile. Carries a {@link Diagnostic}. */
    INVALID_SOURCE,
    /** A malformed request, parameter, record or configuration. */
    INVALID_INPUT,
    /** A write that would break a rule of the schema. */
    CONSTRAINT_VIOLATED,
    API_CONTRACT_MISMATCH,
    UNAUTHENTICATED,
    FORBIDDEN,
    ACTOR_MISMATCH,
    NOT_FOUND,
    METHOD_NOT_ALLOWED,
    ALREADY_EXISTS,
    KEY_CONFLICT,
    /** A commit made since the write began changed what the write changes, or what its transaction read. */
    WRITE_CONFLICT,
    /** The two sides of a merge or revert disagree on some entities, or together break a rule. */
    MERGE_CONFLICT,
    /** A change of the schema cannot be merged or undone. */
    SCHEMA_CONFLICT,
    /** An optimistic write found the head moved more often than it may. */
    REBASE_EXHAUSTED,
    /** Another handle is the graph's single writer. */
    WRITER_BUSY,
    /** The idempotency key was used for another write. */
    IDEMPOTENCY_CONFLICT,
    /** A transaction was used after its end, from another thread, or for work that it cannot hold. */
    TRANSACTION_FAILED,
    /** The branch is not at the commit that the write expects. */
    HEAD_MOVED,
    /** No branch can start at that commit. */
    BRANCH_START_REFUSED,
    /** A branch cannot start at a commit that a cleanup has removed. */
    BRANCH_START_NOT_RETAINED,
    /** The commit is unattached. */
    CANNOT_PUBLISH,
    /** A cleanup has removed the commit. */
    NOT_RETAINED,
    /** The changes of a commit cannot be told in the way that was asked. */
    DIFF_REFUSED,
    /** A cleanup has removed history that a consumer of the feed has yet to read. */
    CHANGE_FEED_GAP,
    BLOB_PRECONDITION_FAILED,
    RANGE_NOT_SATISFIABLE,
    UNSUPPORTED_MEDIA_TYPE,
    /** A source outside the graph is allowed, but cannot be read. */
    EXTERNAL_SOURCE_FAILED,
    /** The embedding provider gave no usable vector in time. */
    EMBEDDING_FAILED,
    LIMIT_EXCEEDED,
    TIMED_OUT,
    CANCELLED,
    OVERLOADED,
    UNAVAILABLE,
    /** Only its issuer could tell whether a token is good, and it does not answer. */
    ISSUER_UNAVAILABLE,
    /** A deployment has replaced the release that the handle serves. The same work may succeed under the new one. */
    REDEPLOYED,
    /** A graph of a cluster could not be opened, and is quarantined. */
    GRAPH_BLOCKED,
    /** Stored by a release that this one cannot read. */
    UNSUPPORTED_FORMAT,
    /** Stored data fails its checksum or is missing. */
    CORRUPT,
    STORAGE_FAILED,
    /** The graph's disk has no space left, or its quota is used up. */
    STORAGE_FULL,
    /** The commit may or may not have been published. */
    COMMIT_UNKNOWN,
    INTERNAL
}
