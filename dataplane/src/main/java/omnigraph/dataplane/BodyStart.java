package omnigraph.dataplane;

import io.smallrye.mutiny.Multi;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import omnigraph.compiler.error.GraphException;

/** Reads the first pieces of a streamed body, for a request that says there what it is for, and keeps them. */
final class BodyStart implements BodyReader {
    private final Exchange exchange;
    private final Predicate<ByteBuffer> isEnough;
    private final Runnable then;
    private final List<ByteBuffer> pieces = new ArrayList<>();
    private long received;
    private boolean done;
    private boolean isWhole;

    BodyStart(Exchange exchange, Predicate<ByteBuffer> isEnough, Runnable then) {
        this.exchange = exchange;
        this.isEnough = isEnough;
        this.then = then;
    }

    void start() {
        exchange.body().reserve(0);
        exchange.request()
                .handler(this::append)
                .exceptionHandler(_ -> stop(BodyReader.cutShort()))
                .endHandler(_ -> {
                    isWhole = true;
                    stop(GraphException.invalidInput("the request ended before it said what it is for"));
                });
    }

    /** Whether the body has ended, so that nothing follows {@link #pieces}. */
    boolean isWhole() {
        return isWhole;
    }

    Multi<ByteBuffer> pieces() {
        return Multi.createFrom().iterable(pieces).map(ByteBuffer::duplicate);
    }

    @Override
    public Connection.State state() {
        return done ? Connection.State.WORKING : Connection.State.BUFFERING;
    }

    @Override
    public void stop(GraphException why) {
        if (!done) {
            done = true;
            exchange.onLoop(() -> exchange.fail(why));
        }
    }

    private void append(Buffer piece) {
        pieces.add(((BufferInternal) piece).getByteBuf().nioBuffer());
        received += piece.length();
        if (done) {
            return;
        }
        try {
            exchange.body().reserve(received);
            done = isEnough.test(pieces.getLast().duplicate());
        } catch (GraphException refusal) {
            stop(refusal);
            return;
        }
        if (done) {
            exchange.request().pause();
            exchange.onLoop(then);
        }
    }
}
