package omnigraph.storage.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An open file that ignores interrupts. Interrupting one user of a {@code FileChannel} closes it for all and drops the
 * process's lock. An asynchronous channel does neither, and this one does its work on the calling thread.
 */
public final class DiskFile implements Closeable {
    /** The JDK copies heap buffers through a direct one of the same size, which each thread then keeps. */
    private static final int MAX_TRANSFER_BYTES = 256 << 10;

    private static final ExecutorService CALLING_THREAD = new CallingThread();

    private final AsynchronousFileChannel channel;

    private DiskFile(AsynchronousFileChannel channel) {
        this.channel = channel;
    }

    public static DiskFile open(Path path, OpenOption... options) throws IOException {
        return new DiskFile(AsynchronousFileChannel.open(path, Set.of(options), CALLING_THREAD));
    }

    public long size() throws IOException {
        return channel.size();
    }

    /** Fills {@code target}, unless the file ends first. */
    public void read(ByteBuffer target, long position) throws IOException {
        long origin = position - target.position();
        while (target.hasRemaining()) {
            int count = result(channel.read(nextTransfer(target), origin + target.position()));
            if (count < 0) {
                return;
            }
            target.position(target.position() + count);
        }
    }

    /** Writes all that remains of {@code source}, and returns how much that was. */
    public int write(ByteBuffer source, long position) throws IOException {
        int length = source.remaining();
        long origin = position - source.position();
        while (source.hasRemaining()) {
            int count = result(channel.write(nextTransfer(source), origin + source.position()));
            source.position(source.position() + count);
        }
        return length;
    }

    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    /** Makes the content and the length durable: {@code fdatasync}. */
    public void sync() throws IOException {
        channel.force(false);
    }

    void syncWithMetadata() throws IOException {
        channel.force(true);
    }

    /** Locks one byte. Null if another process holds it. */
    public @Nullable FileLock tryLock(long position, boolean shared) throws IOException {
        return channel.tryLock(position, 1, shared);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static ByteBuffer nextTransfer(ByteBuffer buffer) {
        return buffer.slice(buffer.position(), Math.min(buffer.remaining(), MAX_TRANSFER_BYTES));
    }

    private static int result(Future<Integer> finished) throws IOException {
        if (finished.state() == Future.State.FAILED) {
            Throwable failure = finished.exceptionNow();
            throw failure instanceof IOException io ? io : new IOException(failure);
        }
        return finished.resultNow();
    }

    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
