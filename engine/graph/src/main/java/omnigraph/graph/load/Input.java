package omnigraph.graph.load;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BulkInput;
import org.jspecify.annotations.Nullable;

/** The bytes of a load, without a byte order mark: in chunks of whole records, or as a stream. */
final class Input extends BulkInput {
    /** Large enough that handing a chunk to a thread costs nothing, and small enough to stay in a core's cache. */
    static final int CHUNK_BYTES = 256 << 10;

    static final String NOT_UTF8 = "the text is not UTF-8; it may be Windows-1252 or UTF-16. Save the file as UTF-8";

    /** How far past a chunk's size to read at first, for the end of its last record. */
    private static final int OVERHANG_BYTES = 16 << 10;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final byte[] GZIP = {0x1F, (byte) 0x8B};
    private static final byte[] ZIP = {'P', 'K', 3, 4};

    private final InputStream source;

    /** Never written to twice, because chunks share it. */
    private byte[] buffer = new byte[0];

    private int start;
    private int end;
    private long received;
    private boolean sourceEnded;

    @SuppressWarnings("ArrayRecordComponent") // A view, never compared.
    record Chunk(byte[] bytes, int from, int length) {
        InputStream open() {
            return new ByteArrayInputStream(bytes, from, length);
        }
    }

    interface Boundaries {
        int NONE = -1;

        /** The first place from {@code least} up to {@code to} where a record starts, given that one does at {@code from}. */
        int first(byte[] bytes, int from, int least, int to);
    }

    Input(InputStream source) {
        this.source = source;
        fill(OVERHANG_BYTES);
        if (startsWith(BYTE_ORDER_MARK)) {
            start = BYTE_ORDER_MARK.length;
        } else if (startsWith(GZIP) || startsWith(ZIP)) {
            throw GraphException.invalidInput(
                    "the input is compressed, or is a workbook; unpack it, or save the sheet as CSV in UTF-8");
        } else if (end >= 2 && (buffer[0] == 0 || buffer[1] == 0 || (buffer[0] & 0xFE) == 0xFE)) {
            throw GraphException.invalidInput(NOT_UTF8).at("line 1");
        }
    }

    /** The fewest records that fill {@code wanted} bytes, or all that are left. Null if they would pass {@code most}. */
    @Nullable
    Chunk take(int wanted, int most, Boundaries boundaries) {
        while (true) {
            int cut = buffered() > wanted ? boundaries.first(buffer, start, start + wanted, end) : Boundaries.NONE;
            if (cut != Boundaries.NONE || sourceEnded) {
                Chunk chunk = new Chunk(buffer, start, (cut == Boundaries.NONE ? end : cut) - start);
                start += chunk.length;
                return chunk;
            }
            if (buffered() >= most) {
                return null;
            }
            fill((int) Math.min(most, Math.max(wanted + OVERHANG_BYTES, 2L * buffered())));
        }
    }

    boolean isExhausted() {
        return sourceEnded && buffered() == 0;
    }

    /** How many bytes have been handed out. */
    long position() {
        return received - buffered();
    }

    int buffered() {
        return end - start;
    }

    /** Takes back the last bytes of the latest read. */
    void unread(int bytes) {
        start -= bytes;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (buffered() == 0 && !sourceEnded) {
            fill(CHUNK_BYTES);
        }
        if (buffered() == 0) {
            return -1;
        }
        int count = Math.min(length, buffered());
        System.arraycopy(buffer, start, target, offset, count);
        start += count;
        return count;
    }

    private boolean startsWith(byte[] prefix) {
        return Arrays.equals(buffer, 0, prefix.length, prefix, 0, prefix.length);
    }

    private void fill(int capacity) {
        int kept = buffered();
        buffer = Arrays.copyOfRange(buffer, start, start + capacity);
        start = 0;
        try {
            end = kept + source.readNBytes(buffer, kept, capacity - kept);
        } catch (IOException e) {
            throw new GraphException(ErrorCode.INVALID_INPUT, "cannot read the input: " + e.getMessage(), e);
        }
        received += end - kept;
        sourceEnded = end < capacity;
    }
}
