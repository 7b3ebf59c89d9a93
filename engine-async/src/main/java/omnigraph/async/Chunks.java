package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Joins blocking code to streams that move at a client's pace, with one short task for each piece. */
public final class Chunks {
    private static final int READ_AHEAD = 2;

    /** The pieces that can wait for a sink, here and in the transport. */
    private static final long DRAINING_MAX_BYTES = 2L << 20;

    private Chunks() {}

    /** What to reserve for {@link #drain}. {@code declaredLength} is negative if it is unknown. */
    public static long memoryToDrain(long declaredLength) {
        return declaredLength < 0 ? DRAINING_MAX_BYTES : Math.min(declaredLength, DRAINING_MAX_BYTES);
    }

    /** Makes at least one item. Apart from {@link #cancel}, calls run on the executor and never overlap. */
    public interface Source<T> {
        T next() throws IOException;

        /** Asked before each item. A source that says no holds no thread, and runs {@code wake} to be asked again. */
        default boolean isReady(Runnable wake) {
            return true;
        }

        /** Asked after each item. */
        boolean exhausted();

        /** Asks a running {@link #next} to stop soon. Called from any thread. */
        default void cancel() {}

        /** Called exactly once, however the stream ends. */
        void close();
    }

    /** Takes a body. Calls run on the executor and never overlap. */
    public interface Sink<R> {
        void write(ByteBuffer bytes) throws IOException;

        R finish() throws IOException;

        /** Called once if the body, a write or {@link #finish} fails. */
        void abort();
    }

    /** Makes one item for each that is requested. Subscribe exactly once, since that is what closes the source. */
    public static <T> Multi<T> produce(Executor executor, Source<T> source) {
        return Multi.createFrom()
                .safePublisher(subscriber -> subscriber.onSubscribe(new Producer<>(executor, source, subscriber)));
    }

    /** Reads only a little ahead of the sink. Only the body's own failure stops it: cancelling does not. */
    public static <R> Uni<R> drain(Multi<ByteBuffer> body, Executor executor, Sink<R> sink) {
        return Uni.createFrom().emitter(result -> body.subscribe().withSubscriber(new Drain<>(executor, sink, result)));
    }

    /** For callers that may block. A failure is thrown from here or from a read; closing cancels. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
    public static InputStream inputStream(Multi<Chunk> chunks) {
        Stream<Chunk> stream = chunks.subscribe().asStream(READ_AHEAD, ConcurrentLinkedQueue::new);
        Iterator<Chunk> pieces = stream.iterator();
        Enumeration<InputStream> streams = new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return pieces.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream(pieces.next().bytes());
            }
        };
        return new SequenceInputStream(streams) {
            @Override
            public void close() {
                stream.close();
            }
        };
    }
}
