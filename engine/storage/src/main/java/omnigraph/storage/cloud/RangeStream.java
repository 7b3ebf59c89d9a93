package omnigraph.storage.cloud;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream over bytes that are read by position. Each read of the stream is one read of the source. */
final class RangeStream extends InputStream {
    interface Source {
        /** Fills {@code target}, unless the bytes end first. */
        void read(long position, ByteBuffer target) throws IOException;
    }

    private final long length;
    private final Source source;
    private long position;

    RangeStream(long length, Source source) {
        this.length = length;
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int wanted) throws IOException {
        int count = (int) Math.min(wanted, length - position);
        if (count == 0) {
            return wanted == 0 ? 0 : -1;
        }
        ByteBuffer target = ByteBuffer.wrap(bytes, offset, count);
        source.read(position, target);
        if (target.hasRemaining()) {
            throw new EOFException("it ends before its size");
        }
        position += count;
        return count;
    }
}
