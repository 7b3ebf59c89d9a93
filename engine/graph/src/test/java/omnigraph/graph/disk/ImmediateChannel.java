package omnigraph.graph.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** An asynchronous channel that finishes on the calling thread, as the product sets up its own. */
final class ImmediateChannel extends AsynchronousFileChannel {
    private final FileChannel channel;

    ImmediateChannel(FileChannel channel) {
        this.channel = channel;
    }

    @Override
    public Future<Integer> read(ByteBuffer target, long position) {
        return finish(() -> channel.read(target, position));
    }

    @Override
    public Future<Integer> write(ByteBuffer source, long position) {
        return finish(() -> channel.write(source, position));
    }

    private static Future<Integer> finish(Mount.Operation<Integer> transfer) {
        try {
            return CompletableFuture.completedFuture(transfer.run());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public AsynchronousFileChannel truncate(long size) throws IOException {
        channel.truncate(size);
        return this;
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
        channel.force(withMetadata);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return channel.tryLock(position, size, shared);
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public Future<FileLock> lock(long position, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <A> void lock(long position, long size, boolean shared, A tag, CompletionHandler<FileLock, ? super A> then) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <A> void read(ByteBuffer target, long position, A tag, CompletionHandler<Integer, ? super A> then) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <A> void write(ByteBuffer source, long position, A tag, CompletionHandler<Integer, ? super A> then) {
        throw new UnsupportedOperationException();
    }
}
