package omnigraph.graph.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import omnigraph.compiler.error.GraphException;
import org.apache.arrow.flatbuf.Message;
import org.jspecify.annotations.Nullable;

/**
 * The framing of an Arrow IPC stream. Each message is a marker, the length of its header, the header, and a body whose
 * length the header gives. A header of no length ends the stream.
 */
public final class ArrowStream {
    public static final int MARKER = -1;

    private static final int ALIGNMENT = 8;
    private static final int MAX_HEADER_BYTES = 1 << 20;
    private static final int MAX_BODY_BYTES = 1 << 30;

    private ArrowStream() {}

    public static int padded(int bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    /** The header as it stands in a stream, from the marker to where the body starts. */
    public static ByteBuffer framed(byte[] header) {
        int length = padded(header.length);
        return ByteBuffer.allocate(2 * Integer.BYTES + length)
                .order(LITTLE_ENDIAN)
                .putInt(MARKER)
                .putInt(length)
                .put(header)
                .clear();
    }

    /** The length of the body that follows this header. */
    public static long bodyBytes(ByteBuffer header) {
        return parsing(() -> Message.getRootAsMessage(header.slice()).bodyLength());
    }

    public static void checkHeader(long bytes) {
        if (bytes < 0 || bytes > MAX_HEADER_BYTES) {
            throw malformed("a message's header has %d bytes, and may have %d".formatted(bytes, MAX_HEADER_BYTES));
        }
    }

    /** A batch is read whole, so it counts as one record. */
    public static void checkBody(long bytes, long recordMaxBytes) {
        if (bytes < 0) {
            throw malformed("a body has a negative length");
        }
        long limit = Math.min(recordMaxBytes, MAX_BODY_BYTES);
        if (bytes > limit) {
            throw tooLarge(
                    limit, bytes, "a record batch is too large; send smaller ones, in pyarrow with max_chunksize");
        }
    }

    static GraphException tooLarge(long limit, long bytes, String advice) {
        return GraphException.limitExceeded("load_record_max_bytes", limit, bytes)
                .at(advice);
    }

    public static GraphException malformed(String problem) {
        return GraphException.invalidInput("not valid Arrow data: " + problem);
    }

    /** Flatbuffers are not verified before they are read, so a damaged one shows only as a failed read. */
    static <T extends @Nullable Object> T parsing(Supplier<T> read) {
        try {
            return read.get();
        } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
            throw malformed("a message's header is damaged");
        }
    }
}
