package omnigraph.storage.store;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one object, for one thread at a time. Only {@link #read} waits. */
public interface ObjectReader extends AutoCloseable {
    CompletableFuture<?> READY = CompletableFuture.completedFuture(true);

    /**
     * Says that the bytes up to {@code to} are about to be read in order, so that they may be fetched ahead. A caller
     * that goes on where another ended may want those up to {@code limit} next.
     */
    default void expect(long from, long to, long limit) {}

    /** Completes when a read of these bytes is unlikely to wait for the network, and fails if they cannot be had. */
    default CompletableFuture<?> prepare(long position, int length) {
        return READY;
    }

    /** Fills {@code target}, unless the object ends first. False if there is no such object. */
    boolean read(long position, ByteBuffer target);

    /** A view of these bytes or of the first of them, if they are in memory. It dies with the next call. */
    @Nullable
    Resident resident(long position, int length);

    @Override
    void close();
}
