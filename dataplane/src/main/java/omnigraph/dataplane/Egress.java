package omnigraph.dataplane;

import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.internal.buffer.BufferInternal;
import omnigraph.admission.Lane;

/** Writes the bytes of answers. Large ones are counted until the socket has taken them, since a client may never read. */
final class Egress {
    /** An answer this small costs no more than its connection does. */
    private static final int UNRESERVED_BYTES = 16 << 10;

    private Egress() {}

    /** @param mayRefuse false once part of the answer has gone, and for the receipt of a write */
    static Future<Void> send(Exchange exchange, byte[] bytes, boolean last, boolean mayRefuse) {
        if (bytes.length <= UNRESERVED_BYTES) {
            return write(exchange.response(), bytes, last);
        }
        Lane lane = exchange.engine().admission().egress();
        Runnable release = mayRefuse
                ? lane.admit(exchange.actor(), bytes.length)::release
                : lane.overdraw(exchange.actor(), bytes.length);
        try {
            return write(exchange.response(), bytes, last).onComplete(_ -> release.run());
        } catch (RuntimeException | Error failure) {
            release.run();
            throw failure;
        }
    }

    private static Future<Void> write(HttpServerResponse response, byte[] bytes, boolean last) {
        Buffer buffer = BufferInternal.buffer(Unpooled.wrappedBuffer(bytes));
        return last ? response.end(buffer) : response.write(buffer);
    }
}
