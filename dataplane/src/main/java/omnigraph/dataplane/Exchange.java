package omnigraph.dataplane;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.RateLimiter;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.AsciiString;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.buffer.BufferInternal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.admission.Limit;
import omnigraph.async.Chunk;
import omnigraph.async.Engine;
import omnigraph.async.Sender;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Connection.State;
import omnigraph.dataplane.oidc.Identity;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its response. Only {@link #onLoop} may be called from another thread. */
final class Exchange {
    static final AsciiString JSON = AsciiString.cached("application/json");

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

    /** A deployment or an outage refuses every request for a while, and one line a second says as much. */
    private static final RateLimiter REFUSALS_LOGGED = RateLimiter.create(1);

    private static final String RETRY_AFTER_SECONDS = "1";

    /** Reading this much of an unwanted body is cheaper for both sides than a new connection. */
    private static final int DISCARD_MAX_BYTES = 64 << 10;

    private final HttpServerRequest request;
    private final Connection connection;
    private final ContextInternal loop;
    private final Engine engine;
    private @Nullable Identity identity;
    private @Nullable String actor;
    private @Nullable BlobGrant grant;
    private @Nullable BodyReader reader;
    private boolean continued;
    private boolean lingering;

    Exchange(HttpServerRequest request, Connection connection, ContextInternal loop, Engine engine) {
        this.request = request;
        this.connection = connection;
        this.loop = loop;
        this.engine = engine;
        response().putHeader(Contract.HEADER, Contract.VERSION);
    }

    HttpServerRequest request() {
        return request;
    }

    HttpServerResponse response() {
        return request.response();
    }

    Engine engine() {
        return engine;
    }

    /** May unwind to the {@link Entrance}, which then runs the request again. So nothing before it may have an effect. */
    void authenticate() {
        if (UrlSigner.covers(String.valueOf(request.path()))) {
            grant = signer().verify(this);
            actor = grant.actor();
        } else if (identity == null) {
            identifyAs(connection.authenticator.identify(request));
        }
    }

    UrlSigner signer() {
        return connection.authenticator.signer();
    }

    /** Only for the request of a signed URL. */
    BlobGrant grant() {
        return Objects.requireNonNull(grant);
    }

    void identifyAs(@Nullable Identity caller) {
        identity = caller;
        actor = caller == null ? null : caller.actor();
    }

    /** Whether the credential would still be accepted, for an answer that has no end of its own. */
    boolean credentialHolds() {
        return identity == null || identity.holds();
    }

    @Nullable
    String actor() {
        return actor;
    }

    @Nullable
    String clientId() {
        return identity == null ? null : identity.clientId();
    }

    String graphId() {
        return Routes.decode(graphPath().substring(Pipeline.GRAPHS.length()));
    }

    Sender sender() {
        return Contract.sender(request.headers(), actor);
    }

    static boolean flag(Map<String, String> parameters, String name) {
        return switch (parameters.getOrDefault(name, "false")) {
            case "true", "" -> true;
            case "false" -> false;
            default -> throw GraphException.invalidInput("the query parameter '" + name + "' is true or false");
        };
    }

    /** The query string. A name that is not among {@code known}, or that repeats, is refused. */
    Map<String, String> parameters(String... known) {
        return request.query() == null ? Map.of() : firstOfEach(parameterLists(List.of(known), List.of()));
    }

    static String required(Map<String, String> given, String name) {
        String value = given.get(name);
        if (value == null) {
            throw GraphException.invalidInput("this route needs the query parameter '" + name + "'");
        }
        return value;
    }

    static Map<String, String> firstOfEach(Map<String, List<String>> lists) {
        return Maps.transformValues(lists, List::getFirst);
    }

    /** The same, where some of the known names may repeat. */
    Map<String, List<String>> parameterLists(List<String> known, List<String> repeatable) {
        String query = request.query();
        if (query == null) {
            return Map.of();
        }
        Map<String, List<String>> given;
        try {
            given = QueryStringDecoder.builder()
                    .hasPath(false)
                    .semicolonIsNormalChar(true)
                    .build(query)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw GraphException.invalidInput("the query string is malformed: " + e.getMessage());
        }
        given.forEach((name, values) -> {
            if (!known.contains(name)) {
                String takes = known.isEmpty() ? "none" : String.join(", ", known);
                throw GraphException.invalidInput("unknown query parameter '" + name + "'; this route takes " + takes);
            }
            if (values.size() > 1 && !repeatable.contains(name)) {
                throw GraphException.invalidInput("the query parameter '" + name + "' appears twice");
            }
        });
        return given;
    }

    /** The length of the body, or -1 if only its end will tell. */
    long declaredLength() {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null) {
            return Long.parseLong(length);
        }
        return connection.isShared() || request.headers().contains(HttpHeaders.TRANSFER_ENCODING) ? -1 : 0;
    }

    /** Collects the body of a route that has no query parameters. Call it before the route's handler returns. */
    void readJson(MediaType json, Consumer<byte[]> then) {
        readJson(json, Limit.JSON_BODY_MAX_BYTES, then);
    }

    void readJson(MediaType json, Limit limit, Consumer<byte[]> then) {
        // Refused, because ignoring ?branch= would send a write to main.
        parameters();
        json.check(request.headers());
        var body = new BufferedBody(this, limit, then);
        reader = body;
        body.start();
    }

    /** The body, read only as fast as it is requested. Call it before the route's handler returns. */
    Multi<ByteBuffer> body() {
        var body = new StreamedBody(this);
        reader = body;
        return Multi.createFrom().safePublisher(body);
    }

    /** Tells a client that asked first that its body is wanted. */
    void inviteBody() {
        if (awaitsInvitation()) {
            continued = true;
            response().writeContinue();
        }
    }

    /** Hands the result to {@code reply} on the event loop. A client that leaves does not cancel the work. */
    <T> void respond(Uni<T> result, Consumer<? super T> reply) {
        result.subscribe().with(item -> onLoop(() -> reply.accept(item)), failure -> onLoop(() -> fail(failure)));
    }

    /** The same for a write, whose caller must never hear that a failure to answer left it without effect. */
    <T> void acknowledge(Uni<T> write, Consumer<? super T> reply) {
        respond(write, receipt -> {
            try {
                reply.accept(receipt);
            } catch (RuntimeException | Error failure) {
                throw new GraphException(ErrorCode.COMMIT_UNKNOWN, "a receipt could not be sent: " + failure, failure);
            }
        });
    }

    /** Vert.x gives a response that is ended with its first piece a Content-Length, and sends any other in chunks. */
    void stream(CharSequence contentType, Multi<Chunk> pieces) {
        stream(pieces, piece -> {
            if (!response().headWritten()) {
                response().putHeader(HttpHeaders.CONTENT_TYPE, contentType);
            }
            Buffer bytes = BufferInternal.buffer(Unpooled.wrappedBuffer(piece.bytes()));
            return piece.last() ? response().end(bytes) : response().write(bytes);
        });
    }

    /**
     * Writes each item once the one before it has gone out, then ends the response unless {@code write} did. A client
     * that leaves cancels the stream.
     */
    <T> void stream(Multi<T> items, Function<T, Future<Void>> write) {
        items.subscribe().withSubscriber(new ResponseStream<>(this, write));
    }

    void json(Wire body) {
        response().putHeader(HttpHeaders.CONTENT_TYPE, JSON).end(Buffer.buffer(body.toJson()));
    }

    /** Adds where the graph is served, which is all that a caller may know of its location. */
    void jsonWithUri(Wire body) {
        json(json -> {
            json.writeStringField("uri", graphPath());
            body.writeFields(json);
        });
    }

    /** Sends the error body, or cuts the response off if part of another answer has already gone. */
    void fail(Throwable failure) {
        Problem problem = Problem.of(failure);
        if (problem.isInternal()) {
            LOG.error("{} {} failed", request.method(), request.path(), failure);
        } else if (problem.code() == ErrorCode.UNAVAILABLE && REFUSALS_LOGGED.tryAcquire()) {
            LOG.warn("{} {} was refused: {}", request.method(), request.path(), problem.message());
        }
        if (response().ended() || response().closed()) {
            return;
        }
        if (response().headWritten()) {
            LOG.warn("{} {} was cut short: {}", request.method(), request.path(), problem.message());
            abort();
        } else {
            refuse(problem.redacted());
        }
    }

    /** Sends the error body as it is, and disposes of whatever is left of the request. */
    void refuse(Problem problem) {
        lingering = !connection.isShared()
                && !request.isEnded()
                && (problem.code() == ErrorCode.TIMED_OUT || !isWorthDiscarding());
        if (connection.isShared()) {
            // HTTP/2 forbids it, and can drop one request's body without closing.
            response().headers().remove(HttpHeaders.CONNECTION);
        } else if (lingering) {
            response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        describe(problem);
        json(problem);
        if (!request.isEnded()) {
            request.handler(null)
                    .endHandler(lingering ? _ -> request.connection().close() : null)
                    .resume();
        }
    }

    void abort() {
        connection.abort(this);
    }

    /** Runs now if this is the event loop, else soon. What it throws becomes the error response. */
    void onLoop(Runnable step) {
        if (!loop.nettyEventLoop().inEventLoop()) {
            loop.runOnContext(_ -> onLoop(step));
            return;
        }
        try {
            step.run();
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    State state() {
        if (response().ended()) {
            return lingering ? State.LINGERING : State.IDLE;
        }
        return reader == null ? State.WORKING : reader.state();
    }

    void timeOut(Limit seconds) {
        if (reader != null) {
            String message = "waited %d s for the request body, which is all that %s allows"
                    .formatted(engine.limits().get(seconds), seconds.setting());
            reader.stop(new GraphException(ErrorCode.TIMED_OUT, message));
        }
    }

    private String graphPath() {
        String path = String.valueOf(request.path());
        return path.substring(0, path.indexOf('/', Pipeline.GRAPHS.length()));
    }

    private void describe(Problem problem) {
        int status = problem.status();
        HttpServerResponse response = response().setStatusCode(status);
        // A route may have begun to describe the answer that it meant to send.
        response.headers().remove(HttpHeaders.CONTENT_LENGTH).remove(HttpHeaders.CONTENT_RANGE);
        response.headers().remove(HttpHeaders.ETAG);
        if (status == 429 || status == 503) {
            response.putHeader(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        } else if (problem.detail() instanceof ErrorDetail.BlobPrecondition(String etag) && etag != null) {
            response.putHeader(HttpHeaders.ETAG, '"' + etag + '"');
        } else if (problem.detail() instanceof ErrorDetail.BlobRange range) {
            response.putHeader(HttpHeaders.CONTENT_RANGE, "bytes */" + range.length());
        }
    }

    private boolean isWorthDiscarding() {
        if (request.decoderResult().isFailure() || awaitsInvitation()) {
            return false;
        }
        long length = declaredLength();
        return length >= 0 && length <= DISCARD_MAX_BYTES;
    }

    private boolean awaitsInvitation() {
        return !continued && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
    }
}
