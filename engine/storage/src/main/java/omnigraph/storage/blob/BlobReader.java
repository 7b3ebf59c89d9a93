package omnigraph.storage.blob;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/** A lease on the bytes of one value, for one thread at a time. Offsets count from the start of the value. */
public final class BlobReader implements AutoCloseable {
    private final BlobStore store;
    private final ObjectReader object;
    private final BlobValue.Managed value;
    private final Runnable endLease;
    private boolean closed;

    BlobReader(BlobStore store, ObjectReader object, BlobValue.Managed value, Runnable endLease) {
        this.store = store;
        this.object = object;
        this.value = value;
        this.endLease = endLease;
    }

    /** Says which bytes are about to be read in order, so that a remote store's are fetched ahead. Never waits. */
    public BlobReader expect(long from, long to) {
        object.expect(value.offset() + from, value.offset() + to, value.offset() + value.length());
        return this;
    }

    /** Completes when a {@link #read} of these bytes is unlikely to wait for the network. Never waits. */
    public CompletableFuture<?> prepare(long offset, int length) {
        return length == 0 ? ObjectReader.READY : object.prepare(position(offset, length), length);
    }

    /** Reads until {@code target} is full or the value ends. May wait for the disk or the network. */
    public void read(long offset, ByteBuffer target) {
        int length = Math.clamp(value.length() - offset, 0, target.remaining());
        ByteBuffer wanted = target.slice(target.position(), length);
        if (!object.read(position(offset, length), wanted)) {
            throw Failures.missing(BlobObjects.key(value.object()));
        }
        if (wanted.hasRemaining()) {
            throw store.truncated(value);
        }
        target.position(target.position() + length);
    }

    /**
     * A view of these bytes or of the first of them, if they are in memory now, or else null. Never waits and copies
     * nothing. The view dies with the next call to this reader, so make none until whatever was given it is done.
     */
    public @Nullable Resident resident(long offset, int length) {
        return object.resident(position(offset, length), length);
    }

    /** Never waits. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            object.close();
            endLease.run();
        }
    }

    private long position(long offset, int length) {
        if (closed) {
            throw new IllegalStateException("the reader is closed");
        }
        return value.offset() + Objects.checkFromIndexSize(offset, length, value.length());
    }
}
