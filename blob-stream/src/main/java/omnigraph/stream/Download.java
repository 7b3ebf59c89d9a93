package omnigraph.stream;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.epoll.EpollChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.core.internal.http.HttpServerRequestInternal;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.net.impl.VertxConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import omnigraph.async.blob.OpenBlob;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/**
 * Sends a range, one chunk at a time: the next is fetched when the socket has taken the last. Bytes that are in memory
 * go to the socket on the event loop, with no copy of ours unless TLS needs one. Others are read by a worker into a pooled buffer.
 */
final class Download {
    /** Costs no memory, so it bounds only the length of one turn on the event loop. */
    private static final int RESIDENT_CHUNK_BYTES = 1 << 20;

    /** Up to here, one system call that copies is cheaper than two that do not: the head, then {@code sendfile}. */
    private static final int COPIED_MAX_BYTES = 32 << 10;

    /** All that a slow client holds. The kernel reads ahead of it, so the chunks that follow are mostly resident. */
    private static final int COLD_CHUNK_BYTES = 64 << 10;

    /** Linux would otherwise queue 4 MiB for a slow client, and a thousand of them would starve all TCP of memory. */
    private static final long KERNEL_UNSENT_BYTES = 128 << 10;

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final ContextInternal loop;
    private final Promise<Void> done = Promise.promise();
    private final OpenBlob blob;
    private final long end;
    private long position;

    Download(HttpServerRequest request, OpenBlob blob, long start, long end) {
        this.request = request;
        this.response = request.response();
        this.loop = ((HttpServerRequestInternal) request).context();
        this.blob = blob;
        this.position = start;
        this.end = end;
    }

    /** Completes when the Blob is no longer in use. A client that leaves is not a failure. */
    Future<Void> start() {
        blob.admit(position, end, chunkLength(COLD_CHUNK_BYTES));
        if (end - position > 2 * KERNEL_UNSENT_BYTES) {
            // Any transport but epoll ignores it.
            ((ConnectionBase) request.connection())
                    .channel()
                    .config()
                    .setOption(EpollChannelOption.TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES);
        }
        next();
        return done.future();
    }

    private void next() {
        try {
            Resident resident =
                    blob.resident(position, chunkLength(request.isSSL() ? COLD_CHUNK_BYTES : RESIDENT_CHUNK_BYTES));
            if (resident == null) {
                fetch(chunkLength(COLD_CHUNK_BYTES));
            } else if (request.isSSL()) {
                copy(resident);
            } else if (resident.bytes().remaining() <= COPIED_MAX_BYTES) {
                send(Unpooled.wrappedBuffer(resident.bytes()));
            } else {
                sendFile(resident);
            }
        } catch (Throwable failure) {
            done.tryFail(failure);
        }
    }

    private int chunkLength(int most) {
        return (int) Math.min(most, end - position);
    }

    /** TLS cannot use {@code sendfile}, and a cipher that read a mapping would fault if the file had been cut. */
    private void copy(Resident resident) {
        int length = resident.bytes().remaining();
        ByteBuf chunk = allocate(length);
        try {
            if (resident.file().read(chunk.nioBuffer(), resident.position()) == length) {
                send(chunk);
                return;
            }
        } catch (IOException _) {
            // The worker's read will say what is wrong.
        }
        chunk.release();
        fetch(length);
    }

    private static ByteBuf allocate(int length) {
        return ByteBufAllocator.DEFAULT.directBuffer(length, length).writerIndex(length);
    }

    private void fetch(int length) {
        ByteBuf chunk = allocate(length);
        blob.read(position, chunk.nioBuffer())
                .subscribe()
                .with(
                        _ -> loop.runOnContext(_ -> send(chunk)),
                        failure -> loop.runOnContext(_ -> fail(chunk, failure)));
    }

    /** Vert.x never releases a buffer that it is given, so that is left to us. */
    private void send(ByteBuf chunk) {
        position += chunk.readableBytes();
        Future<Void> written;
        try {
            Buffer bytes = BufferInternal.buffer(chunk);
            written = position == end ? response.end(bytes) : response.write(bytes);
        } catch (Throwable failure) {
            fail(chunk, failure);
            return;
        }
        written.onComplete((_, failure) -> {
            chunk.release();
            proceed(failure);
        });
    }

    /** Vert.x's own {@code sendFile} takes the whole response, and would read cold pages on the event loop. */
    private void sendFile(Resident chunk) {
        int length = chunk.bytes().remaining();
        if (response.closed()) {
            done.complete();
            return;
        }
        if (!response.headWritten()) {
            response.writeHead();
        }
        Promise<Void> written = loop.promise();
        connection().writeToChannel(new SharedFileRegion(chunk.file(), chunk.position(), length), written);
        position += length;
        if (position == end) {
            response.end();
        }
        written.future().onComplete(_ -> proceed(null), this::blame);
    }

    /** Either the client or the file failed. Only the file's failure is worth reporting, and a read tells which. */
    private void blame(Throwable writeFailure) {
        blob.read(position - 1, ByteBuffer.allocate(1))
                .subscribe()
                .with(
                        _ -> loop.runOnContext(_ -> proceed(writeFailure)),
                        failure -> loop.runOnContext(_ -> {
                            request.connection().close();
                            done.fail(failure);
                        }));
    }

    private void proceed(@Nullable Throwable writeFailure) {
        if (writeFailure != null) {
            // Under HTTP/2 other requests share the connection, and this one's stream is already gone.
            if (request.version() != HttpVersion.HTTP_2) {
                request.connection().close();
            }
            done.complete();
        } else if (position == end) {
            done.complete();
        } else {
            yieldThenContinue();
        }
    }

    private VertxConnection connection() {
        return (VertxConnection) request.connection();
    }

    /** Netty runs plain tasks until none is left. A scheduled one lets the other sockets have their turn first. */
    private void yieldThenContinue() {
        var _ = loop.nettyEventLoop().schedule(() -> loop.dispatch(this::next), 0, TimeUnit.NANOSECONDS);
    }

    private void fail(ByteBuf chunk, Throwable failure) {
        chunk.release();
        done.fail(failure);
    }

    private static final class SharedFileRegion extends DefaultFileRegion {
        SharedFileRegion(FileChannel file, long position, long length) {
            super(file, position, length);
        }

        /** Netty would close the file. */
        @Override
        protected void deallocate() {}
    }
}
