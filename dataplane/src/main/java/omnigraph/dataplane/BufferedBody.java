package omnigraph.dataplane;

import io.vertx.core.buffer.Buffer;
import java.util.function.Consumer;
import omnigraph.admission.Limit;
import omnigraph.admission.Permit;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Collects a JSON body. Its memory is reserved before it is read. */
final class BufferedBody implements BodyReader {
    /** A body this small costs no more than its connection does, so it needs no permit. */
    private static final int UNRESERVED_BYTES = 4 << 10;

    private final Exchange exchange;
    private final Limit limit;
    private final Consumer<byte[]> then;
    private @Nullable Buffer received;
    private @Nullable Permit permit;
    private long reserved;
    private boolean done;

    BufferedBody(Exchange exchange, Limit limit, Consumer<byte[]> then) {
        this.limit = limit;
        this.exchange = exchange;
        this.then = then;
    }

    void start() {
        reserve(exchange.body().declaredLength());
        exchange.request()
                .handler(this::append)
                .exceptionHandler(_ -> stop(BodyReader.cutShort()))
                .endHandler(_ -> exchange.onLoop(this::deliver));
        exchange.body().invite();
    }

    @Override
    public Connection.State state() {
        return done ? Connection.State.WORKING : Connection.State.BUFFERING;
    }

    @Override
    public void stop(GraphException why) {
        if (!done) {
            finish();
            exchange.fail(why);
        }
    }

    private void append(Buffer piece) {
        try {
            reserve((long) piece.length() + (received == null ? 0 : received.length()));
            received = received == null ? piece : received.appendBuffer(piece);
        } catch (GraphException refusal) {
            stop(refusal);
        }
    }

    private void deliver() {
        if (!done) {
            byte[] body = received == null ? new byte[0] : received.getBytes();
            finish();
            then.accept(body);
        }
    }

    private void reserve(long bytes) {
        if (bytes <= reserved) {
            return;
        }
        exchange.engine().limits().check(limit, bytes);
        if (permit != null) {
            permit.resize(bytes);
        } else if (bytes > UNRESERVED_BYTES) {
            permit = exchange.engine().admission().ingress().admit(exchange.actor(), bytes);
        }
        reserved = bytes;
    }

    private void finish() {
        done = true;
        received = null;
        if (permit != null) {
            permit.release();
        }
    }
}
