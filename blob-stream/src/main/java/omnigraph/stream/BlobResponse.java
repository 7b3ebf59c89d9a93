package omnigraph.stream;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.util.AsciiString;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.URI;
import java.util.Base64;
import java.util.HexFormat;
import omnigraph.async.blob.EntityTags;
import omnigraph.async.blob.OpenBlob;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import org.jspecify.annotations.Nullable;

/** Answers one GET or HEAD. */
public final class BlobResponse {
    private static final AsciiString SNAPSHOT_ID = AsciiString.cached("Omnigraph-Snapshot-Id");
    private static final AsciiString TYPE_OPTIONS = AsciiString.cached("X-Content-Type-Options");
    private static final AsciiString NOSNIFF = AsciiString.cached("nosniff");
    private static final AsciiString REPR_DIGEST = AsciiString.cached("Repr-Digest");
    private static final AsciiString SANDBOX = AsciiString.cached("sandbox; default-src 'none'");

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final OpenBlob blob;
    private final Caching caching;

    private BlobResponse(HttpServerRequest request, OpenBlob blob, Caching caching) {
        this.caching = caching;
        this.request = request;
        this.response = request.response();
        this.blob = blob;
    }

    /**
     * Closes {@code blob} when it is done with it. A failure is the caller's to report: nothing is written before the
     * first bytes are in hand, and after that it must abort the connection.
     */
    public static Future<Void> send(HttpServerRequest request, OpenBlob blob, Caching caching) {
        var answer = new BlobResponse(request, blob, caching);
        Future<Void> sent;
        try {
            sent = answer.send();
        } catch (Throwable failure) {
            sent = Future.failedFuture(failure);
        }
        return sent.onComplete((_, failure) -> answer.finish(failure != null));
    }

    /** The lines of a header that holds a list, as one. */
    public static @Nullable String header(HttpServerRequest request, CharSequence name) {
        MultiMap headers = request.headers();
        return headers.contains(name) ? String.join(",", headers.getAll(name)) : null;
    }

    private Future<Void> send() {
        response.putHeader(SNAPSHOT_ID, blob.commitId());
        return switch (blob.value()) {
            case BlobValue.Managed value -> answer(blob.etag(), value);
            case BlobValue.External(String uri) -> redirect(uri);
            case BlobValue.Inline _ -> throw new IllegalStateException("a table holds only descriptors");
        };
    }

    private Future<Void> redirect(String uri) {
        response.putHeader(HttpHeaderNames.LOCATION, URI.create(uri).toASCIIString())
                .putHeader(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE);
        return endWithoutBody(302);
    }

    private Future<Void> answer(String etag, BlobValue.Managed value) {
        long length = value.length();
        var conditions = new ReadConditions(
                request.method().equals(HttpMethod.HEAD),
                header(request, HttpHeaderNames.IF_MATCH),
                header(request, HttpHeaderNames.IF_NONE_MATCH),
                header(request, HttpHeaderNames.IF_RANGE),
                header(request, HttpHeaderNames.RANGE));
        response.putHeader(HttpHeaderNames.ETAG, EntityTags.quote(etag));
        caching.describe(response.headers());
        return switch (conditions.evaluate(etag, length)) {
            case Answer.PreconditionFailed _ -> throw BlobCondition.mismatch(etag);
            case Answer.NotModified _ -> endWithoutBody(304);
            case Answer.Description _ -> {
                describe(value, length);
                yield endWithoutBody(200);
            }
            case Answer.Whole _ -> deliver(value, 0, length);
            case Answer.Part(long start, long end) -> {
                response.setStatusCode(206)
                        .putHeader(HttpHeaderNames.CONTENT_RANGE, "bytes " + start + "-" + (end - 1) + "/" + length);
                yield deliver(value, start, end);
            }
            case Answer.Unsatisfiable(long start, long end) -> throw OpenBlob.unsatisfiable(start, end, length);
        };
    }

    private Future<Void> deliver(BlobValue.Managed value, long start, long end) {
        describe(value, end - start);
        return new Download(request, blob, start, end).start();
    }

    private void describe(BlobValue.Managed value, long length) {
        Presentation presentation = Presentation.of(value.mediaType());
        String digest = Base64.getEncoder().encodeToString(HexFormat.of().parseHex(value.sha256()));
        response.putHeader(HttpHeaderNames.CONTENT_TYPE, presentation.contentType())
                .putHeader(TYPE_OPTIONS, NOSNIFF)
                .putHeader(REPR_DIGEST, "sha-256=:" + digest + ":")
                .putHeader(HttpHeaderNames.ACCEPT_RANGES, HttpHeaderValues.BYTES)
                .putHeader(HttpHeaderNames.CONTENT_LENGTH, Long.toString(length));
        if (presentation.confined()) {
            response.putHeader(HttpHeaderNames.CONTENT_DISPOSITION, HttpHeaderValues.ATTACHMENT)
                    .putHeader(HttpHeaderNames.CONTENT_SECURITY_POLICY, SANDBOX);
        }
    }

    private void finish(boolean failed) {
        blob.close();
        if (failed && !response.headWritten()) {
            // An error body follows, which nobody may keep as the value.
            response.headers()
                    .remove(REPR_DIGEST)
                    .remove(HttpHeaderNames.CONTENT_DISPOSITION)
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE);
        }
    }

    private Future<Void> endWithoutBody(int status) {
        response.setStatusCode(status).end();
        return Future.succeededFuture();
    }
}
