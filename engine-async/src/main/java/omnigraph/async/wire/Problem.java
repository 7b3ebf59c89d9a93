package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts;
import org.jspecify.annotations.Nullable;

/** A failure as a caller sees it: an HTTP status, an exit code and the error body. */
public record Problem(
        ErrorCode code, String message, @Nullable ErrorDetail detail, boolean partial) implements Wire {

    public Problem(ErrorCode code, String message, @Nullable ErrorDetail detail) {
        this(code, message, detail, false);
    }

    public static Problem of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        return failure instanceof GraphException e
                ? new Problem(e.code(), e.getMessage(), e.detail(), e.isPartial())
                : new Problem(ErrorCode.INTERNAL, "internal error: " + failure, null);
    }

    public int status() {
        return Verdict.of(code).status();
    }

    public GrpcStatus grpcStatus() {
        return GrpcStatus.of(Verdict.of(code));
    }

    /** The {@code code} of the error body. */
    public String word() {
        return Verdict.of(code).code();
    }

    public int exitCode() {
        return partial ? Verdict.EFFECTS_UNKNOWN : Verdict.of(code).exitCode();
    }

    /** For an error that a server sent, by the {@code code} and the effects in its body. */
    public static int exitCodeOf(String code, boolean hadEffects) {
        return hadEffects ? Verdict.EFFECTS_UNKNOWN : Verdict.exitCodeOf(code);
    }

    /** Whether the fault is the server's, so that its operator should hear of it. */
    public boolean isInternal() {
        return status() == 500 || code == ErrorCode.STORAGE_FULL;
    }

    /** For a remote caller. The text of a failure in storage can name paths, so it belongs only in the log. */
    public Problem redacted() {
        String effects = partial ? "an earlier step of the request stands" : "nothing was changed";
        String text;
        if (code == ErrorCode.UNAVAILABLE) {
            text = "the graph is busy, shutting down or cut off from its store, and %s; retry shortly"
                    .formatted(effects);
        } else if (code == ErrorCode.STORAGE_FULL) {
            text = "the graph's disk is full and %s; retry once it has space".formatted(effects);
        } else if (Verdict.of(code).effectsUnknown()) {
            text = "the write may or may not have been committed; repeat it only with its Idempotency-Key";
        } else if (isInternal()) {
            text = "the server failed and %s; the server's log has the cause".formatted(effects);
        } else {
            return this;
        }
        return new Problem(code, text, null, partial);
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        Verdict verdict = Verdict.of(code);
        json.writeStringField("error", message);
        json.writeStringField("code", verdict.code());
        json.writeObjectFieldStart("disposition");
        json.writeStringField("effects", verdict.effectsUnknown() ? "unknown" : partial ? "partial" : "none");
        json.writeStringField("action", verdict.action());
        json.writeEndObject();
        if (detail != null) {
            writeDetail(json, detail);
        }
    }

    private static void writeDetail(JsonGenerator json, ErrorDetail detail) throws IOException {
        switch (detail) {
            case Diagnostic diagnostic -> {
                json.writeObjectFieldStart("diagnostic");
                new DiagnosticJson(diagnostic).writeFields(json);
            }
            case MergeConflicts conflicts -> {
                new ConflictsJson(conflicts).writeFields(json);
                return;
            }
            case ErrorDetail.KeyConflict(var entityKind, var typeName, var entityId) -> {
                json.writeObjectFieldStart("key_conflict");
                json.writeStringField("entity_kind", entityKind);
                json.writeStringField("type_name", typeName);
                json.writeStringField("entity_id", entityId);
            }
            case ErrorDetail.WriteConflict(var reason, var rival, var typeName, var entityId, var property) -> {
                json.writeObjectFieldStart("write_conflict");
                json.writeStringField("reason", reason.name().toLowerCase(Locale.ROOT));
                json.writeStringField("graph_commit_id", rival);
                Wire.writeOptional(json, "type_name", typeName);
                Wire.writeOptional(json, "entity_id", entityId);
                Wire.writeOptional(json, "property", property);
            }
            case ErrorDetail.HeadPrecondition(var expected, var actual) -> {
                json.writeObjectFieldStart("precondition_failure");
                json.writeStringField("expected", expected);
                json.writeStringField("actual", actual);
            }
            case ErrorDetail.BranchStart(var commitId, var reason) -> {
                json.writeObjectFieldStart("branch_start_refusal");
                json.writeStringField("graph_commit_id", commitId);
                json.writeStringField("reason", reason);
            }
            case ErrorDetail.ResourceLimit(var resource, var limit, var actual) -> {
                json.writeObjectFieldStart("resource_limit");
                json.writeStringField("resource", resource);
                json.writeNumberField("limit", limit);
                json.writeNumberField("actual", actual);
            }
            case ErrorDetail.ExternalSource(var uri, var reason) -> {
                json.writeObjectFieldStart("external_blob_source");
                json.writeStringField("uri", uri);
                json.writeStringField("reason", reason);
            }
            case ErrorDetail.DiffRefusal(var reason, var commitId, var typeName) -> {
                json.writeObjectFieldStart("change_diff_refusal");
                json.writeStringField("reason", reason);
                json.writeStringField("graph_commit_id", commitId);
                Wire.writeOptional(json, "type_name", typeName);
            }
            case ErrorDetail.FeedGap(var commitId, var cursor) -> {
                json.writeObjectFieldStart("change_feed_gap");
                json.writeStringField("first_unreadable_commit_id", commitId);
                Wire.writeOptional(json, "cursor", cursor);
            }
            case ErrorDetail.BlobPrecondition(var etag) -> {
                json.writeObjectFieldStart("blob_precondition_failure");
                Wire.writeOptional(json, "current_etag", etag == null ? null : '"' + etag + '"');
            }
            case ErrorDetail.BlobRange(var start, var end, var length) -> {
                json.writeObjectFieldStart("blob_range");
                json.writeNumberField("start", start);
                json.writeNumberField("end", end);
                json.writeNumberField("length", length);
            }
        }
        json.writeEndObject();
    }
}
