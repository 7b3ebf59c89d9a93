package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** The part of a failure that programs read. */
public sealed interface ErrorDetail
        permits Diagnostic,
                MergeConflicts,
                ErrorDetail.KeyConflict,
                ErrorDetail.WriteConflict,
                ErrorDetail.HeadPrecondition,
                ErrorDetail.BranchStart,
                ErrorDetail.ResourceLimit,
                ErrorDetail.ExternalSource,
                ErrorDetail.DiffRefusal,
                ErrorDetail.FeedGap,
                ErrorDetail.BlobPrecondition,
                ErrorDetail.BlobRange {

    record KeyConflict(String entityKind, String typeName, String entityId) implements ErrorDetail {}

    /** {@code rival} is the id of the commit that got in first. The entity and property are there if one is to blame. */
    record WriteConflict(
            Reason reason,
            String rival,
            @Nullable String typeName,
            @Nullable String entityId,
            @Nullable String property)
            implements ErrorDetail {
        public enum Reason {
            SAME_IDENTITY,
            VALUE_CHANGED,
            TARGET_DELETED,
            CONTAINS_DELETE,
            SCHEMA_CHANGED,
            READ_CHANGED
        }
    }

    record BranchStart(String commitId, String reason) implements ErrorDetail {}

    record HeadPrecondition(String expected, String actual) implements ErrorDetail {}

    /** {@code resource} is the name of the setting. */
    record ResourceLimit(String resource, long limit, long actual) implements ErrorDetail {}

    record ExternalSource(String uri, String reason) implements ErrorDetail {}

    record DiffRefusal(
            String reason, String commitId, @Nullable String typeName) implements ErrorDetail {}

    record FeedGap(String firstUnreadableCommitId, @Nullable String cursor) implements ErrorDetail {}

    record BlobPrecondition(@Nullable String currentEtag) implements ErrorDetail {}

    /** The half-open range that was asked of a Blob of {@code length} bytes. */
    record BlobRange(long start, long end, long length) implements ErrorDetail {}
}
