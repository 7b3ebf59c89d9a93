package omnigraph.async;

import io.smallrye.mutiny.Multi;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The bytes of a load. */
public sealed interface LoadData {

    /**
     * Read by a worker where it lies, and reset if a deployment overtakes the load. The caller closes it.
     * {@code heapBytes} is what it holds while it waits.
     */
    record Local(InputStream bytes, long heapBytes) implements LoadData {}

    /** Arrives at a client's pace, so it is spooled first. {@code declaredLength} is negative if unknown. */
    record Remote(Multi<ByteBuffer> bytes, long declaredLength) implements LoadData {}
}
