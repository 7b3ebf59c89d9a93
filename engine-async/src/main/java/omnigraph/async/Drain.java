package omnigraph.async;

import io.smallrye.mutiny.helpers.Subscriptions;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** The subscriber behind {@link Chunks#drain}. */
final class Drain<R> extends Stepper implements MultiSubscriber<ByteBuffer> {
    /** The pieces of one batch. The next batch arrives while this one is written. */
    private static final int WINDOW = 4;

    private final Chunks.Sink<R> sink;
    private final UniEmitter<? super R> result;
    private final Queue<ByteBuffer> arrived = new ConcurrentLinkedQueue<>();
    private volatile Flow.Subscription body = Subscriptions.empty();
    private volatile boolean complete;
    private volatile @Nullable Throwable failure;

    Drain(Executor executor, Chunks.Sink<R> sink, UniEmitter<? super R> result) {
        super(executor);
        this.sink = sink;
        this.result = result;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        body = subscription;
        subscription.request(WINDOW);
    }

    @Override
    public void onItem(ByteBuffer bytes) {
        arrived.add(bytes);
        wake();
    }

    @Override
    public void onFailure(Throwable cause) {
        failure = cause;
        wake();
    }

    @Override
    public void onCompletion() {
        complete = true;
        wake();
    }

    @Override
    Next step() {
        Throwable cause = failure;
        if (cause == null) {
            try {
                return write();
            } catch (Throwable e) {
                cause = e;
            }
        }
        body.cancel();
        arrived.clear();
        try {
            sink.abort();
        } finally {
            result.fail(cause);
        }
        return Next.STOP;
    }

    private Next write() throws IOException {
        // Read before the queue, since completion follows the last piece.
        boolean nothingFollows = complete;
        List<ByteBuffer> batch = new ArrayList<>(WINDOW);
        for (ByteBuffer bytes = arrived.poll(); bytes != null; bytes = arrived.poll()) {
            batch.add(bytes);
        }
        if (!nothingFollows && !batch.isEmpty()) {
            body.request(batch.size());
        }
        for (ByteBuffer bytes : batch) {
            sink.write(bytes);
        }
        if (nothingFollows) {
            result.complete(sink.finish());
            return Next.STOP;
        }
        return Next.WAIT;
    }
}
