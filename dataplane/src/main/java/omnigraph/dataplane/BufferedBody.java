package omnigraph.dataplane;

import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import omnigraph.admission.Limit;
import omnigraph.async.Tasks;
import omnigraph.compiler.error.GraphException;

/** Collects a JSON body. Its memory is reserved before it is read. */
final class BufferedBody implements BodyReader {
    /** A larger body takes longer to parse than one turn on the event loop should. */
    private static final int INLINE_MAX_BYTES = 32 << 10;

    /** The pieces, the whole, its text, and that text's bytes. */
    private static final int COPIES_WHILE_PARSING = 4;

    private final Exchange exchange;
    private final Limit limit;
    private final Consumer<byte[]> then;
    private final List<Buffer> pieces = new ArrayList<>(1);
    private int received;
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
            done = true;
            pieces.clear();
            exchange.onLoop(() -> exchange.fail(why));
        }
    }

    private void append(Buffer piece) {
        if (done) {
            return;
        }
        try {
            reserve((long) received + piece.length());
        } catch (GraphException refusal) {
            stop(refusal);
            return;
        }
        received += piece.length();
        // Small pieces are joined, or a body sent a byte at a time would take many times its size.
        if (!pieces.isEmpty() && pieces.getLast().length() + piece.length() <= INLINE_MAX_BYTES) {
            pieces.getLast().appendBuffer(piece);
        } else {
            pieces.add(piece);
        }
    }

    private void deliver() {
        if (done) {
            return;
        }
        done = true;
        handOver(exchange, received, () -> then.accept(take()));
    }

    /** Runs the route's step for a whole body of this size. */
    static void handOver(Exchange exchange, int bytes, Runnable step) {
        if (bytes <= INLINE_MAX_BYTES) {
            exchange.admit(step);
        } else {
            Executor worker = exchange.engine().io().shareOf(exchange.actor());
            exchange.respond(Tasks.run(worker, Executors.callable(step)), _ -> {});
        }
    }

    private byte[] take() {
        byte[] whole = new byte[received];
        int offset = 0;
        for (Buffer piece : pieces) {
            piece.getBytes(whole, offset);
            offset += piece.length();
        }
        pieces.clear();
        return whole;
    }

    private void reserve(long bytes) {
        if (bytes > reserved) {
            exchange.engine().limits().check(limit, bytes);
            exchange.body().reserve(bytes > INLINE_MAX_BYTES ? COPIES_WHILE_PARSING * bytes : bytes);
            reserved = bytes;
        }
    }
}
