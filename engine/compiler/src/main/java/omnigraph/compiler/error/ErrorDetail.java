package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** The part of a failure that programs read. */
public sealed interface ErrorDetail
        permits Diagnostic,
                ErrorDetail.KeyConflict,
                ErrorDetail.ResourceLimit,
                ErrorDetail.BlobPrecondition,
                ErrorDetail.BlobRange {

    record KeyConflict(String entityKind, String typeName, String entityId) implements ErrorDetail {}

    /** {@code resource} is the name of the setting. */
    record ResourceLimit(String resource, long limit, long actual) implements ErrorDetail {}

    record BlobPrecondition(@Nullable String currentEtag) implements ErrorDetail {}

    /** The half-open range that was asked of a Blob of {@code length} bytes. */
    record BlobRange(long start, long end, long length) implements ErrorDetail {}
}
