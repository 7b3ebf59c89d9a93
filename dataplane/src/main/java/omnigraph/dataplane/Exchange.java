package omnigraph.dataplane;

import io.netty.util.AsciiString;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.admission.Limit;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Engine;
import omnigraph.async.Sender;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.monitor.Trail;
import org.jspecify.annotations.Nullable;

/** One request and its response. Only {@link #onLoop} and what uses it may be called from another thread. */
final class Exchange {
    static final AsciiString JSON = AsciiString.cached("application/json");

    private final HttpServerRequest request;
    private final Connection connection;
    private final Loop loop;
    private final Engine engine;
    private final Trail trail;
    private final Caller caller;
    private final RequestBody body;
    private @Nullable Consumer<Throwable> failureHandler;
    private boolean isGrpc;
    private boolean hasTrailers;
    private @Nullable Function<Problem, Wire> refusalWrapper;

    Exchange(HttpServerRequest request, Connection connection, Loop loop, Engine engine, Trail trail) {
        this.request = request;
        this.connection = connection;
        this.loop = loop;
        this.engine = engine;
        this.trail = trail;
        caller = new Caller(this, connection.authenticator);
        body = new RequestBody(this, connection.isShared());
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

    Trail trail() {
        return trail;
    }

    Caller caller() {
        return caller;
    }

    @Nullable
    String actor() {
        return caller.actor();
    }

    RequestBody body() {
        return body;
    }

    /** From now on it goes to Flight's routes, and a failure is sent as a gRPC status. */
    void speakGrpc() {
        isGrpc = true;
        trail.markGrpc();
    }

    /** Vert.x does not count a response as ended if it has trailers, and would let it be ended twice. */
    Future<Void> endWithTrailers() {
        hasTrailers = true;
        trail.markWhole();
        return response().end();
    }

    boolean isAnswered() {
        return hasTrailers || response().ended();
    }

    boolean isGrpc() {
        return isGrpc;
    }

    String graphId() {
        return Routes.decode(graphPath().substring(Pipeline.GRAPHS.length()));
    }

    Sender sender() {
        return Contract.sender(request.headers(), actor());
    }

    /** The query string. A name that is not among {@code known}, or that repeats, is refused. */
    Map<String, String> parameters(String... known) {
        return QueryString.values(request, known);
    }

    /**
     * Collects the body of a route that has no query parameters. Call it before the route's handler returns. A large
     * body is handed over on a worker, so {@code then} may touch the response only by {@link #respond} or {@link #stream}.
     */
    void readJson(MediaType json, Consumer<byte[]> then) {
        readJson(json, Limit.JSON_BODY_MAX_BYTES, then);
    }

    void readJson(MediaType json, Limit limit, Consumer<byte[]> then) {
        // Refused, because ignoring ?branch= would send a write to main.
        parameters();
        json.check(request.headers());
        body.collect(limit, then);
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
                body.forget();
                response().putHeader(HttpHeaders.CONTENT_TYPE, contentType);
            }
            return Egress.send(this, piece.bytes(), piece.last(), !response().headWritten());
        });
    }

    /**
     * Writes each item once the one before it has gone out, then ends the response unless {@code write} did. A client
     * that leaves cancels the stream.
     */
    <T> void stream(Multi<T> items, Function<T, Future<Void>> write) {
        items.subscribe().withSubscriber(new ResponseStream<>(this, write));
    }

    void json(Wire answer) {
        body.forget();
        response().putHeader(HttpHeaders.CONTENT_TYPE, JSON);
        boolean isRead = request.method().equals(HttpMethod.GET) && response().getStatusCode() == 200;
        var _ = Egress.send(this, answer.toJson(), true, isRead);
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
        Consumer<Throwable> handler = failureHandler;
        failureHandler = null;
        if (handler == null) {
            ErrorResponse.fail(this, failure);
        } else {
            handler.accept(failure);
        }
    }

    /** Gives the next failure to {@code handler} instead of the client. */
    void onNextFailure(Consumer<Throwable> handler) {
        failureHandler = handler;
    }

    /** From now on a refusal goes out as a 200 with the body that this makes of it. */
    void wrapRefusals(Function<Problem, Wire> wrapper) {
        refusalWrapper = wrapper;
    }

    /** As {@link #after}, and charges the caller for what arrives of the body meanwhile. */
    void park(CompletionStage<?> wait, Runnable step) {
        body.reserveUnread();
        after(wait, _ -> step.run());
    }

    /** Takes the step after a wait, during which the body stays unread. */
    <T> void after(CompletionStage<T> wait, Consumer<T> step) {
        boolean pauses = !request.isEnded();
        if (pauses) {
            request.pause();
        }
        var _ = wait.whenComplete((result, failure) -> loop.context.runOnContext(_ -> inTurn(() -> {
            if (response().closed()) {
                return;
            }
            if (pauses) {
                // Takes effect after this turn of the loop, by when the route has set its handlers or paused again.
                request.resume();
            }
            if (failure == null) {
                step.accept(result);
            } else {
                fail(failure);
            }
        })));
    }

    /** Sends the error body as it is, and disposes of whatever is left of the request. */
    void refuse(Problem problem) {
        Runnable answer = body.abandon(
                problem.code() == ErrorCode.TIMED_OUT, () -> ErrorResponse.send(this, problem, refusalWrapper));
        if (problem.code() == ErrorCode.OVERLOADED) {
            loop.pushBack(actor(), () -> attempt(answer));
        } else {
            inTurn(answer);
        }
    }

    void abort() {
        connection.abort(this);
    }

    /** Begins new work now, or once its actor's turn has come. Throws OVERLOADED if too many wait for theirs. */
    void admit(Runnable work) {
        if (loop.turns.isFree(actor())) {
            work.run();
        } else if (body.isReserved()) {
            loop.turns.await(actor(), () -> attempt(work));
        } else {
            Permit place = engine.admission().ingress().admit(actor(), 0);
            loop.turns.await(actor(), () -> {
                place.release();
                attempt(work);
            });
        }
    }

    /** Runs a step that is never refused, now or once its actor's turn has come. */
    void inTurn(Runnable step) {
        loop.turns.take(actor(), () -> attempt(step));
    }

    /** Runs now if this is the event loop, else in turn. What it throws becomes the error response. */
    void onLoop(Runnable step) {
        if (loop.context.nettyEventLoop().inEventLoop()) {
            attempt(step);
        } else {
            loop.context.runOnContext(_ -> inTurn(step));
        }
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Throwable failure) {
            fail(failure);
        }
        body.releaseIfAnswered();
    }

    private String graphPath() {
        String path = String.valueOf(request.path());
        return path.substring(0, path.indexOf('/', Pipeline.GRAPHS.length()));
    }
}
