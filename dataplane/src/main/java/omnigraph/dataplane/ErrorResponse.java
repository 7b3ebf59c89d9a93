package omnigraph.dataplane;

import com.google.common.util.concurrent.RateLimiter;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.Function;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.dataplane.monitor.Trail;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a client hears of a failure, and what the log does. */
final class ErrorResponse {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorResponse.class);

    /** An outage refuses every request for a while, and one line a second says as much. */
    private static final RateLimiter REFUSALS_LOGGED = RateLimiter.create(1);

    static final int RETRY_AFTER_SECONDS = 1;

    private ErrorResponse() {}

    static void fail(Exchange exchange, Throwable failure) {
        Trail trail = exchange.trail();
        HttpServerResponse response = exchange.response();
        Problem problem = Problem.of(failure);
        if (problem.isInternal()) {
            trail.identify(LOG.atError()).setCause(failure).log("A request failed");
        } else if (problem.code() == ErrorCode.UNAVAILABLE && REFUSALS_LOGGED.tryAcquire()) {
            trail.identify(LOG.atWarn()).log("A request was refused: {}", problem.message());
        }
        if (exchange.isAnswered() || response.closed()) {
            return;
        }
        if (response.headWritten()) {
            trail.failed(problem);
            trail.identify(LOG.atWarn()).addKeyValue("error", trail.error()).log("A response was cut short");
            if (exchange.isGrpc()) {
                Grpc.fail(exchange, problem.redacted());
            } else {
                exchange.abort();
            }
        } else {
            exchange.refuse(problem.redacted());
        }
    }

    static void send(Exchange exchange, Problem problem, @Nullable Function<Problem, Wire> wrapper) {
        exchange.trail().failed(problem);
        if (exchange.isGrpc()) {
            Grpc.fail(exchange, problem);
            return;
        }
        if (wrapper != null) {
            exchange.json(wrapper.apply(problem));
            return;
        }
        int status = problem.status();
        HttpServerResponse response = exchange.response().setStatusCode(status);
        // A route may have begun to describe the answer that it meant to send.
        response.headers().remove(HttpHeaders.CONTENT_LENGTH).remove(HttpHeaders.CONTENT_RANGE);
        response.headers().remove(HttpHeaders.ETAG);
        if (status == 429 || status == 503) {
            response.putHeader(HttpHeaders.RETRY_AFTER, Integer.toString(RETRY_AFTER_SECONDS));
        } else if (problem.detail() instanceof ErrorDetail.BlobPrecondition(String etag) && etag != null) {
            response.putHeader(HttpHeaders.ETAG, '"' + etag + '"');
        } else if (problem.detail() instanceof ErrorDetail.BlobRange range) {
            response.putHeader(HttpHeaders.CONTENT_RANGE, "bytes */" + range.length());
        }
        exchange.json(problem);
    }
}
