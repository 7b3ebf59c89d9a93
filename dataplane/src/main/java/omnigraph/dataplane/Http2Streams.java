package omnigraph.dataplane;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Connection.PropertyKey;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2RemoteFlowController;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.ArrayList;
import java.util.List;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Connection.State;
import org.jspecify.annotations.Nullable;

/**
 * The requests that share one HTTP/2 connection. Each has its own deadlines, and is cut off alone. Netty's streams hold
 * what is kept about them, so it goes when they close.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The close handlers report what becomes of a last frame.
final class Http2Streams {
    private final ChannelHandlerContext socket;
    private final Http2ConnectionHandler codec;
    private final PropertyKey watchKey;

    private record Watch(Http2Stream stream, Exchange exchange, Stall stall) {}

    Http2Streams(ChannelHandlerContext socket, Http2ConnectionHandler codec) {
        this.socket = socket;
        this.codec = codec;
        watchKey = codec.connection().newKey();
    }

    void begin(Exchange exchange) {
        Http2Stream stream = streamOf(exchange);
        if (stream != null) {
            stream.setProperty(watchKey, new Watch(stream, exchange, new Stall()));
        }
    }

    boolean isBusy() {
        return watches().stream().anyMatch(watch -> state(watch) != State.LINGERING);
    }

    void sweep(Limits limits) {
        for (Watch watch : watches()) {
            State state = state(watch);
            if (watch.stall.isOverdue(state, progress(watch, state), watch.exchange, limits)) {
                // After a whole answer, no error: the client is only asked to stop sending.
                reset(watch.stream, state == State.LINGERING ? Http2Error.NO_ERROR : Http2Error.CANCEL);
            }
        }
    }

    /** Vert.x's own reset refuses a response that has ended, even if its end is still waiting to go out. */
    void abort(Exchange exchange) {
        Http2Stream stream = streamOf(exchange);
        if (stream != null) {
            reset(stream, Http2Error.INTERNAL_ERROR);
        }
    }

    /** Tells the client which requests were never begun, so that it may send them elsewhere. */
    void goAway() {
        int last = codec.connection().remote().lastStreamCreated();
        codec.goAway(socket, last, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, socket.newPromise());
        socket.flush();
    }

    private void reset(Http2Stream stream, Http2Error error) {
        codec.resetStream(socket, stream.id(), error.code(), socket.newPromise());
        socket.flush();
    }

    private State state(Watch watch) {
        Http2RemoteFlowController flow = codec.encoder().flowController();
        if (watch.exchange.response().headWritten()
                && watch.stream.state().localSideOpen()
                && (flow.hasFlowControlled(watch.stream) || !flow.isWritable(watch.stream))) {
            return State.SENDING;
        }
        State state = watch.exchange.body().state();
        // Answered, and open only because the client has not finished its request.
        return state == State.IDLE ? State.LINGERING : state;
    }

    private long progress(Watch watch, State state) {
        return switch (state) {
            case SENDING ->
                31 * watch.exchange.response().bytesWritten()
                        + codec.encoder().flowController().windowSize(watch.stream);
            case RECEIVING -> watch.exchange.request().bytesRead();
            case IDLE, BUFFERING, WORKING, LINGERING -> 0;
        };
    }

    private @Nullable Http2Stream streamOf(Exchange exchange) {
        return codec.connection().stream((int) exchange.request().streamId());
    }

    private List<Watch> watches() {
        List<Watch> watches = new ArrayList<>();
        try {
            codec.connection().forEachActiveStream(stream -> {
                if (stream.getProperty(watchKey) instanceof Watch watch) {
                    watches.add(watch);
                }
                return true;
            });
        } catch (Http2Exception e) {
            throw new IllegalStateException("only a visitor can throw", e);
        }
        return watches;
    }
}
