package omnigraph.dataplane;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import org.jspecify.annotations.Nullable;

/**
 * One client's socket, and how long it has kept us waiting. Requests do nothing to keep that clock: a sweep looks once
 * a second, and counts the looks at which nothing had moved.
 */
final class Connection {
    /** How long a refused client may go on sending, so that it reads the refusal and not a reset. */
    private static final int LINGER_SECONDS = 5;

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

    final Authenticator authenticator;

    private final ChannelHandlerContext socket;
    private @Nullable Exchange exchange;
    private long requests;

    private State lastState = State.IDLE;
    private long lastProgress;
    private long stillSeconds;

    Connection(HttpConnection http, Authenticator authenticator) {
        this.socket = ((ConnectionBase) http).channelHandlerContext();
        this.authenticator = authenticator;
    }

    void begin(Exchange next) {
        exchange = next;
        requests++;
    }

    boolean isBusy() {
        State state = state();
        return state != State.IDLE && state != State.LINGERING;
    }

    void sweep(Limits limits) {
        State state = state();
        long progress = 31 * progress(state) + requests;
        stillSeconds = state == lastState && progress == lastProgress ? stillSeconds + 1 : 0;
        lastState = state;
        lastProgress = progress;
        switch (state) {
            case WORKING -> {}
            case BUFFERING -> timeOutAfter(limits, Limit.BODY_TIMEOUT_SECONDS);
            case RECEIVING -> timeOutAfter(limits, Limit.STREAM_IDLE_SECONDS);
            case SENDING -> {
                if (stillSeconds >= limits.get(Limit.STREAM_IDLE_SECONDS)) {
                    abort();
                }
            }
            case IDLE -> closeAfter(limits.get(Limit.KEEP_ALIVE_SECONDS));
            case LINGERING -> closeAfter(LINGER_SECONDS);
        }
    }

    /** Resets the connection, so that even a response with no length cannot look whole. */
    void abort() {
        if (socket.channel().isOpen()) {
            socket.channel().config().setOption(ChannelOption.SO_LINGER, 0);
            closeNow();
        }
    }

    /** Vert.x's own close first waits for queued writes, which a stalled client never takes. */
    @SuppressWarnings("FutureReturnValueIgnored") // The close handlers report it.
    void closeNow() {
        socket.close();
    }

    private void closeAfter(long seconds) {
        if (stillSeconds >= seconds) {
            closeNow();
        }
    }

    private void timeOutAfter(Limits limits, Limit seconds) {
        if (exchange != null && stillSeconds >= limits.get(seconds)) {
            exchange.timeOut(seconds);
        }
    }

    private State state() {
        if (unsent() != null) {
            return State.SENDING;
        }
        return exchange == null ? State.IDLE : exchange.state();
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
