package omnigraph.cli.output;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The lines of a stream but its last, which is short and is kept back. */
public final class LastLine extends InputStream {
    private static final int MAX_BYTES = 64 << 10;

    private final InputStream lines;
    private final byte[] buffer = new byte[8 * MAX_BYTES];
    private int position, limit;

    /** Where the last line starts in the buffer, once the stream has ended. */
    private int last = -1;

    public LastLine(InputStream lines) {
        this.lines = lines;
    }

    /** Call it once the rest has been read. */
    public InputStream line() {
        return new ByteArrayInputStream(buffer, last, limit - last);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (last < 0 && limit - position <= MAX_BYTES) {
            refill();
        }
        int count = Math.min(length, (last < 0 ? limit - MAX_BYTES : last) - position);
        System.arraycopy(buffer, position, bytes, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    private void refill() throws IOException {
        int kept = limit - position;
        System.arraycopy(buffer, position, buffer, 0, kept);
        position = 0;
        limit = kept + lines.readNBytes(buffer, kept, buffer.length - kept);
        if (limit < buffer.length) {
            last = Math.max(0, limit - 1);
            while (last > 0 && buffer[last - 1] != '\n') {
                last--;
            }
        }
    }
}
