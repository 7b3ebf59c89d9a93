package omnigraph.dataplane;

import io.smallrye.mutiny.Multi;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import omnigraph.admission.Limit;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Connection.State;
import org.jspecify.annotations.Nullable;

/** The body of one request: collected, streamed or thrown away. A route asks for it before its handler returns. */
final class RequestBody {
    /** Reading this much of an unwanted body is cheaper for both sides than a new connection. */
    private static final int DISCARD_MAX_BYTES = 64 << 10;

    private final Exchange exchange;
    private final HttpServerRequest request;
    private final boolean sharesConnection;
    private @Nullable BodyReader reader;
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
        var body = new BufferedBody(exchange, limit, then);
        reader = body;
        body.start();
    }

    /** Read only as fast as it is requested. */
    Multi<ByteBuffer> stream() {
        var body = new StreamedBody(exchange);
        reader = body;
        return Multi.createFrom().safePublisher(body);
    }

    /** Tells a client that asked first that its body is wanted. */
    void invite() {
        if (awaitsInvitation()) {
            continued = true;
            request.response().writeContinue();
        }
    }

    /** Sends an answer that has no use for the rest of the body, which is then read and dropped, or cut off. */
    void abandon(boolean isLate, Runnable answer) {
        lingering = !sharesConnection && !request.isEnded() && (isLate || !isWorthDiscarding());
        if (sharesConnection) {
            // HTTP/2 forbids it, and can drop one request's body without closing.
            request.response().headers().remove(HttpHeaders.CONNECTION);
        } else if (lingering) {
            request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        answer.run();
        if (!request.isEnded()) {
            request.handler(null)
                    .endHandler(lingering ? _ -> request.connection().close() : null)
                    .resume();
        }
    }

    State state() {
        if (request.response().ended()) {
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
