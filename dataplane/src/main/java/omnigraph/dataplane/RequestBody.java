package omnigraph.dataplane;

import io.smallrye.mutiny.Multi;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import omnigraph.admission.Limit;
import omnigraph.admission.Permit;
import omnigraph.async.Chunks;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Connection.State;
import org.jspecify.annotations.Nullable;

/** The body of one request: collected, streamed or thrown away. A route asks for it before its handler returns. */
final class RequestBody {
    /** Reading this much of an unwanted body is cheaper for both sides than a new connection. */
    private static final int DISCARD_MAX_BYTES = 64 << 10;

    /** A body this small costs no more than its connection does, so it needs no permit if it has one to itself. */
    private static final int UNRESERVED_BYTES = 4 << 10;

    private final Exchange exchange;
    private final HttpServerRequest request;
    private final boolean sharesConnection;
    private @Nullable BodyReader reader;
    private @Nullable Permit permit;
    private byte @Nullable [] collected;
    private @Nullable BodyStart peeked;
    private boolean continued;
    private boolean lingering;

    RequestBody(Exchange exchange, boolean sharesConnection) {
        this.exchange = exchange;
        this.request = exchange.request();
        this.sharesConnection = sharesConnection;
    }

    /** The length of the body, or -1 if only its end will tell. */
    long declaredLength() {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null) {
            return Long.parseLong(length);
        }
        return sharesConnection || request.headers().contains(HttpHeaders.TRANSFER_ENCODING) ? -1 : 0;
    }

    void collect(Limit limit, Consumer<byte[]> then) {
        byte[] earlier = collected;
        if (earlier != null) {
            BufferedBody.handOver(exchange, earlier.length, () -> then.accept(earlier));
            return;
        }
        var body = new BufferedBody(exchange, limit, bytes -> {
            collected = bytes;
            then.accept(bytes);
        });
        reader = body;
        body.start();
    }

    /** Reads until {@code isEnough} has seen enough. {@code then} asks for the {@link #stream}, which starts at the first byte. */
    void peek(Predicate<ByteBuffer> isEnough, Runnable then) {
        var start = new BodyStart(exchange, isEnough, then);
        reader = start;
        peeked = start;
        start.start();
    }

    /** Read only as fast as it is requested. */
    Multi<ByteBuffer> stream() {
        if (peeked != null && peeked.isWhole()) {
            return peeked.pieces();
        }
        var body = new StreamedBody(exchange);
        reader = body;
        Multi<ByteBuffer> rest = Multi.createFrom().safePublisher(body);
        return peeked == null ? rest : peeked.pieces().onCompletion().switchTo(rest);
    }

    /** Whether the request's route could run once more. */
    boolean canBeAskedForAgain() {
        return reader == null
                || reader instanceof BodyStart
                || collected != null
                || (reader instanceof StreamedBody body && body.isUntouched());
    }

    /** Frees what was kept for that, once an answer has begun. */
    void forget() {
        collected = null;
        peeked = null;
    }

    /** Tells a client that asked first that its body is wanted. */
    void invite() {
        if (awaitsInvitation()) {
            continued = true;
            request.response().writeContinue();
        }
    }

    /** Holds memory for the body, and for what is made from it, until the answer begins. Throws if there is no room. */
    void reserve(long bytes) {
        if (permit != null) {
            permit.resize(bytes);
        } else if (sharesConnection || bytes > UNRESERVED_BYTES) {
            permit = exchange.engine().admission().ingress().admit(exchange.actor(), bytes);
        }
    }

    /** For the first pieces, which are read even while no route has asked for them. */
    void reserveUnread() {
        long length = declaredLength();
        if (reader == null && length != 0 && !request.isEnded()) {
            reserve(Chunks.memoryToDrain(length));
        }
    }

    boolean isReserved() {
        return permit != null;
    }

    void releaseIfAnswered() {
        if (permit != null
                && (request.response().headWritten() || request.response().closed())) {
            release();
        }
    }

    /**
     * From now on the rest of the body is read and dropped.
     *
     * @return what sends the refusal, and then hangs up on a body that is too long to wait for
     */
    Runnable abandon(boolean isLate, Runnable refusal) {
        release();
        reader = null;
        lingering = !sharesConnection && !request.isEnded() && (isLate || !isWorthDiscarding());
        if (!request.isEnded()) {
            request.handler(null).endHandler(_ -> hangUpIfDone()).resume();
        }
        return () -> {
            HttpServerResponse response = request.response();
            if (exchange.isAnswered() || response.closed()) {
                return;
            }
            if (sharesConnection) {
                // HTTP/2 forbids it, and can drop one request's body without closing.
                response.headers().remove(HttpHeaders.CONNECTION);
            } else if (lingering) {
                response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            }
            refusal.run();
            hangUpIfDone();
        };
    }

    State state() {
        if (exchange.isAnswered()) {
            return lingering ? State.LINGERING : State.IDLE;
        }
        return reader == null ? State.WORKING : reader.state();
    }

    void timeOut(Limit seconds) {
        if (reader != null) {
            String message = "waited %d s for the request body, which is all that %s allows"
                    .formatted(exchange.engine().limits().get(seconds), seconds.setting());
            reader.stop(new GraphException(ErrorCode.TIMED_OUT, message));
        }
    }

    private void release() {
        if (permit != null) {
            permit.release();
            permit = null;
        }
    }

    private void hangUpIfDone() {
        if (lingering && request.isEnded() && request.response().ended()) {
            request.connection().close();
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
