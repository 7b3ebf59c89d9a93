package omnigraph.storage.lance;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The memory outside the heap through which batches pass to and from Lance. */
final class ArrowMemory {
    /** Never closed: Lance may release a batch from one of its own threads, after the call has returned. */
    static final BufferAllocator ALLOCATOR = new RootAllocator();

    private ArrowMemory() {}

    /** A view for bulk copies. */
    static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(LITTLE_ENDIAN);
    }
}
