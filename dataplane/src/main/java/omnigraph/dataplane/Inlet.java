package omnigraph.dataplane;

import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.function.Supplier;
import omnigraph.admission.Turns;
import org.jspecify.annotations.Nullable;

/** Bounds what an HTTP/1 connection pushes at us: how far it pipelines, and how much of the loop its bodies take. */
final class Inlet extends ChannelInboundHandlerAdapter {
    static final int PIPELINED_MAX = 128;

    /** Reading less is no dearer than the rest of a request, which waits for its own turn. */
    private static final int PACED_BYTES = 16 << 10;

    private final ChannelConfig socket;
    private final Turns turns;
    private final Supplier<@Nullable String> actor;
    private int pipelined;
    private boolean hasLastRequest;
    private boolean isShut;
    private long bodyBytes;
    private boolean isHeld;

    Inlet(ChannelConfig socket, Turns turns, Supplier<@Nullable String> actor) {
        this.socket = socket;
        this.turns = turns;
        this.actor = actor;
    }

    void requestBegun() {
        pipelined--;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        // Vert.x also stops reading, and decides on that after a read. So a read that comes anyway must end our hold.
        release();
        if (isShut) {
            ReferenceCountUtil.release(message);
            return;
        }
        if (message instanceof HttpContent content) {
            bodyBytes += content.content().readableBytes();
            isShut = hasLastRequest && content instanceof LastHttpContent;
        } else if (message instanceof HttpRequest request && ++pipelined == PIPELINED_MAX) {
            // The connection closes after this one's answer, which tells the client to send the others again.
            HttpUtil.setKeepAlive(request, false);
            hasLastRequest = true;
        }
        context.fireChannelRead(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        context.fireChannelReadComplete();
        if (bodyBytes >= PACED_BYTES && socket.isAutoRead() && !turns.isFree(actor.get())) {
            isHeld = true;
            socket.setAutoRead(false);
            turns.await(actor.get(), () -> {
                release();
                turns.endSlice();
            });
        }
        bodyBytes = 0;
    }

    private void release() {
        if (isHeld) {
            isHeld = false;
            socket.setAutoRead(true);
        }
    }
}
