package omnigraph.graph.arrow;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import omnigraph.compiler.error.GraphException;
import org.apache.arrow.flatbuf.Message;

/**
 * The framing of an Arrow IPC stream. Each message is a marker, the length of its header, the header, and a body whose
 * length the header gives. A header of no length ends the stream.
 */
public final class ArrowStream {
    public static final int MARKER = -1;

    private static final int ALIGNMENT = 8;

    private ArrowStream() {}

    public static int padded(int bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    /** The length of the body that follows this header. */
    public static long bodyBytes(ByteBuffer header) {
        long bytes = parsing(() -> Message.getRootAsMessage(header.slice()).bodyLength());
        if (bytes < 0) {
            throw malformed("a body has a negative length");
        }
        return bytes;
    }

    public static GraphException malformed(String problem) {
        return GraphException.invalidInput("not valid Arrow data: " + problem);
    }

    /** Flatbuffers are not verified before they are read, so a damaged one shows only as a failed read. */
    static <T> T parsing(Supplier<T> read) {
        try {
            return read.get();
        } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
            throw malformed("a message's header is damaged");
        }
    }
}
