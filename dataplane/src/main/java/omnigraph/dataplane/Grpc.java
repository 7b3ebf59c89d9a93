package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.nio.ByteBuffer;
import java.util.Base64;
import omnigraph.async.Chunk;
import omnigraph.async.wire.Problem;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** What gRPC adds to an HTTP/2 exchange: a prefix before each message, and a status after the last. */
final class Grpc {
    /** A flag for compression, and the length. */
    static final int PREFIX_BYTES = 5;

    private static final String CONTENT_TYPE = "application/grpc";
    private static final String STATUS = "grpc-status";
    private static final Escaper MESSAGE = new PercentEscaper(" !\"#$&'()*+,-./:;<=>?@[\\]^_`{|}~", false);

    // Clients drop a status whose headers pass 8 KiB.
    private static final int MESSAGE_MAX_BYTES = 2 << 10;
    private static final int DETAILS_MAX_BYTES = 3 << 10;

    private Grpc() {}

    static boolean isCall(HttpServerRequest request) {
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        return request.version() == HttpVersion.HTTP_2
                && request.method().equals(HttpMethod.POST)
                && (CONTENT_TYPE.equals(type) || (CONTENT_TYPE + "+proto").equals(type));
    }

    /** Reads a prefix, and gives the length of the message that follows. */
    static long readPrefix(ByteBuffer bytes) {
        if (bytes.get() != 0) {
            throw new GraphException(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "send gRPC messages without compression");
        }
        return Integer.toUnsignedLong(bytes.getInt());
    }

    static ByteBuffer writePrefix(ByteBuffer out, int messageBytes) {
        return out.put((byte) 0).putInt(messageBytes);
    }

    /** The message of a call that takes only one. */
    static ByteBuffer onlyMessage(byte[] body) {
        ByteBuffer bytes = ByteBuffer.wrap(body);
        if (body.length < PREFIX_BYTES || readPrefix(bytes) != bytes.remaining()) {
            throw GraphException.invalidInput("this call takes exactly one gRPC message");
        }
        return bytes.slice();
    }

    /** Sends pieces that hold whole messages, each once the one before has gone. */
    static void stream(Exchange exchange, Multi<Chunk> pieces) {
        exchange.stream(
                pieces, piece -> send(exchange, piece, !exchange.response().headWritten()));
    }

    static Future<Void> send(Exchange exchange, Chunk piece, boolean mayRefuse) {
        HttpServerResponse response = exchange.response();
        if (!response.headWritten()) {
            exchange.body().forget();
            response.putHeader(HttpHeaders.CONTENT_TYPE, CONTENT_TYPE);
        }
        Future<Void> sent = Egress.send(exchange, piece.bytes(), false, mayRefuse);
        if (!piece.last()) {
            return sent;
        }
        response.putTrailer(STATUS, "0");
        return exchange.endWithTrailers();
    }

    /** Ends the call, whether or not part of its answer has gone. The details are the error body of HTTP. */
    static void fail(Exchange exchange, Problem problem) {
        HttpServerResponse response = exchange.response();
        // Without an answer, the headers are also the trailers, which tells a client that it may send the call again.
        MultiMap status = response.headWritten()
                ? response.trailers()
                : response.headers().set(HttpHeaders.CONTENT_TYPE, CONTENT_TYPE);
        status.set(STATUS, Integer.toString(problem.grpcStatus().number()))
                .set("grpc-message", message(problem.word() + ": " + problem.message()));
        byte[] details = problem.toJson();
        if (details.length <= DETAILS_MAX_BYTES) {
            status.set(
                    "grpc-status-details-bin",
                    Base64.getEncoder().withoutPadding().encodeToString(details));
        }
        var _ = exchange.endWithTrailers();
    }

    private static String message(String text) {
        var escaped = new StringBuilder();
        // Through UTF-8, which replaces the half characters that a message can quote and the escaper refuses.
        new String(text.getBytes(UTF_8), UTF_8)
                .codePoints()
                .takeWhile(_ -> escaped.length() < MESSAGE_MAX_BYTES)
                .forEach(character -> escaped.append(MESSAGE.escape(Character.toString(character))));
        // HTTP/2 forbids a value that ends in a space.
        return escaped.toString().strip();
    }
}
