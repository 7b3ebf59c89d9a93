package omnigraph.storage.blob;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import omnigraph.compiler.type.BlobValue;
import org.jspecify.annotations.Nullable;

/** A lease on the bytes of one value, for one thread at a time. Offsets count from the start of the value. */
public final class BlobReader implements AutoCloseable {
    private final OpenObject object;
    private final BlobValue.Managed value;
    private final LongAdder leases;
    private boolean closed;

    BlobReader(OpenObject object, BlobValue.Managed value, LongAdder leases) {
        this.object = object;
        this.value = value;
        this.leases = leases;
        leases.increment();
    }

    /** Reads until {@code target} is full or the value ends. May wait for the disk. */
    public void read(long offset, ByteBuffer target) {
        int length = Math.clamp(value.length() - offset, 0, target.remaining());
        object.read(position(offset, length), target.slice(target.position(), length));
        target.position(target.position() + length);
    }

    /**
     * A view of bytes that are all in memory now, or else null. Never waits and copies nothing. The view dies with this
     * reader, so keep the reader open until whatever was given the view is done with it.
     */
    public @Nullable Resident resident(long offset, int length) {
        return object.resident(position(offset, length), length);
    }

    /** Never waits. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            leases.decrement();
            object.release();
        }
    }

    private long position(long offset, int length) {
        if (closed) {
            throw new IllegalStateException("the reader is closed");
        }
        return value.offset() + Objects.checkFromIndexSize(offset, length, value.length());
    }
}
