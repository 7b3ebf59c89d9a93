package omnigraph.dataplane;

import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.Comparator;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limits;
import omnigraph.admission.Turns;
import org.jspecify.annotations.Nullable;

/**
 * One client's socket, and how long it has kept us waiting. Requests do nothing to keep that clock: a sweep looks once
 * a second, and counts the looks at which nothing had moved.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The close handlers report a close.
final class Connection {
    enum State {
        IDLE,
        /** A JSON body must arrive whole within its deadline. */
        BUFFERING,
        /** A streamed body must only keep moving. */
        RECEIVING,
        WORKING,
        SENDING,
        LINGERING
    }

    /** Those whose answer is being made come last. */
    static final Comparator<Connection> LEAST_MISSED_FIRST = Comparator.comparing(
                    (Connection connection) -> connection.state() == State.WORKING)
            .thenComparingLong(connection -> -connection.stall.seconds())
            .thenComparingLong(connection -> connection.openedAt);

    /** Netty would read up to a mebibyte from one socket before it turns to the next. */
    private static final int READS_AT_A_LOOK = 2;

    final Authenticator authenticator;

    private final ChannelHandlerContext socket;
    private final Stall stall = new Stall();
    private final long openedAt = System.nanoTime();
    private final Inlet inlet;

    /** Under HTTP/2 these stand in for {@link #exchange}, which is then only the latest. */
    private final @Nullable Http2Streams streams;

    private @Nullable Exchange exchange;
    private @Nullable Deadline leaveBy;
    private long requests;

    Connection(HttpConnection http, Authenticator authenticator, Turns turns) {
        this.socket = ((ConnectionBase) http).channelHandlerContext();
        this.authenticator = authenticator;
        streams = socket.handler() instanceof Http2ConnectionHandler codec ? new Http2Streams(socket, codec) : null;
        ChannelConfig config = socket.channel().config();
        config.<MaxMessagesRecvByteBufAllocator>getRecvByteBufAllocator().maxMessagesPerRead(READS_AT_A_LOOK);
        inlet = new Inlet(config, turns, this::actor);
        if (streams == null) {
            socket.pipeline().addBefore(socket.name(), null, inlet);
        }
        IdleStateHandler interim = socket.pipeline().get(IdleStateHandler.class);
        if (interim != null) {
            socket.pipeline().remove(interim);
        }
    }

    void begin(Exchange next) {
        exchange = next;
        if (streams == null) {
            inlet.requestBegun();
        } else {
            streams.begin(next);
        }
        requests++;
    }

    /** That of its latest request. */
    @Nullable
    String actor() {
        return exchange == null ? null : exchange.actor();
    }

    boolean isShared() {
        return streams != null;
    }

    boolean isBusy() {
        State state = state();
        return state != State.IDLE && state != State.LINGERING;
    }

    void sweep(Limits limits) {
        if (streams != null) {
            streams.sweep(limits);
        }
        State state = state();
        if (stall.isOverdue(state, 31 * progress(state) + requests, exchange, limits)) {
            if (state == State.SENDING) {
                abort();
            } else {
                closeNow();
            }
        }
    }

    /**
     * An HTTP/2 client acknowledges data as it reads. If we had closed by then, the kernel would answer with a reset,
     * and the client would lose the end of its download. So it gets some time to close first.
     */
    void askToLeave() {
        if (streams != null && leaveBy == null) {
            leaveBy = Deadline.after(Duration.ofSeconds(Stall.LINGER_SECONDS));
            streams.goAway();
        }
    }

    /** Makes the request under way the last, unless its answer has begun. */
    void endKeepAlive() {
        if (streams == null && exchange != null && !exchange.response().headWritten()) {
            exchange.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
    }

    void refuseNewStreams() {
        if (streams != null) {
            streams.goAway();
        }
    }

    /** For HTTP/1. Vert.x's close lets queued writes go out first. */
    void closeOnceIdle() {
        if (streams != null) {
            return;
        }
        if (exchange == null) {
            closeNow();
            return;
        }
        HttpServerRequest request = exchange.request();
        Handler<Void> close = _ -> {
            // Closing on unread input would reset the connection, and could destroy the answer.
            if (request.isEnded()) {
                request.connection().close();
            }
        };
        if (request.response().ended()) {
            close.handle(null);
        } else {
            request.response().bodyEndHandler(close);
        }
    }

    boolean isLeaving() {
        return leaveBy != null && !leaveBy.hasPassed();
    }

    /** Cuts off one response, and with it the connection unless others share that. */
    void abort(Exchange broken) {
        if (streams == null) {
            abort();
        } else {
            streams.abort(broken);
        }
    }

    /** Resets the connection, so that even a response with no length cannot look whole. */
    void abort() {
        if (socket.channel().isOpen()) {
            socket.channel().config().setOption(ChannelOption.SO_LINGER, 0);
            // Below TLS, whose own close would tell the client that all had been sent.
            socket.pipeline().firstContext().close();
        }
    }

    /** Closes it to make room for another. */
    void dismiss() {
        if (isBusy()) {
            abort();
        } else {
            closeNow();
        }
    }

    /** Vert.x's own close first waits for queued writes, which a stalled client never takes. */
    void closeNow() {
        if (streams != null && leaveBy == null && socket.channel().isActive()) {
            streams.goAway();
        }
        socket.close();
    }

    private State state() {
        if (unsent() != null) {
            return State.SENDING;
        }
        if (streams != null) {
            return streams.isBusy() ? State.WORKING : State.IDLE;
        }
        return exchange == null ? State.IDLE : exchange.body().state();
    }

    /** A number that changes whenever bytes move in the direction that we are waiting on. */
    private long progress(State state) {
        ChannelOutboundBuffer unsent = unsent();
        if (unsent != null) {
            return 31L * System.identityHashCode(unsent.current()) + unsent.currentProgress();
        }
        return state == State.RECEIVING && exchange != null ? exchange.request().bytesRead() : 0;
    }

    /** Seen as Netty's idle handler sees it, which covers buffers and files alike. */
    private @Nullable ChannelOutboundBuffer unsent() {
        ChannelOutboundBuffer buffer = socket.channel().unsafe().outboundBuffer();
        return buffer == null || buffer.isEmpty() ? null : buffer;
    }
}
