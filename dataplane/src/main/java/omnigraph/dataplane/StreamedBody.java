package omnigraph.dataplane;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** A request body for one subscriber, on any thread. Without demand the socket is not read, so the client waits. */
final class StreamedBody implements BodyReader, Flow.Publisher<ByteBuffer>, Flow.Subscription {
    private final Exchange exchange;
    private Flow.@Nullable Subscriber<? super ByteBuffer> subscriber;
    private @Nullable GraphException failure;
    private long demand;
    private boolean subscribed;

    StreamedBody(Exchange exchange) {
        this.exchange = exchange;
        exchange.request().pause().exceptionHandler(_ -> stop(BodyReader.cutShort()));
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> reader) {
        exchange.onLoop(() -> {
            subscriber = reader;
            subscribed = true;
            if (failure == null) {
                exchange.request().handler(this::deliver).endHandler(_ -> complete());
                exchange.body().invite();
            }
            reader.onSubscribe(this);
            if (failure != null) {
                stop(failure);
            }
        });
    }

    @Override
    public void request(long pieces) {
        exchange.onLoop(() -> {
            if (subscriber != null) {
                demand = Math.max(demand + pieces, pieces);
                exchange.request().fetch(pieces);
            }
        });
    }

    @Override
    public void cancel() {
        exchange.onLoop(() -> subscriber = null);
    }

    @Override
    public Connection.State state() {
        return subscriber != null && demand > 0 ? Connection.State.RECEIVING : Connection.State.WORKING;
    }

    @Override
    public void stop(GraphException why) {
        failure = why;
        var reader = subscriber;
        subscriber = null;
        if (reader != null) {
            reader.onError(why);
        }
    }

    boolean isUntouched() {
        return !subscribed && failure == null;
    }

    private void deliver(Buffer piece) {
        demand--;
        if (subscriber != null) {
            // Vert.x has already copied the piece out of pooled memory, so it may outlive this call.
            subscriber.onNext(((BufferInternal) piece).getByteBuf().nioBuffer());
        }
    }

    private void complete() {
        var reader = subscriber;
        subscriber = null;
        if (reader != null) {
            reader.onComplete();
        }
    }
}
