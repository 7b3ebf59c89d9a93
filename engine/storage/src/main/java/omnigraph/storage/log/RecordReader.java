package omnigraph.storage.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.LongPredicate;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Format;
import org.jspecify.annotations.Nullable;

/** Walks the records of a segment. It reads little at first, since most walks only confirm that nothing is new. */
final class RecordReader {
    private static final int FIRST_READ_BYTES = 64;
    private static final int MAX_READ_AHEAD_BYTES = 256 << 10;

    private final DiskFile file;
    private final Path path;
    private long sequence;
    private long offset;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowOffset;
    private int readAhead = FIRST_READ_BYTES;

    RecordReader(DiskFile file, Path path, Segment.Position start) {
        this.file = file;
        this.path = path;
        this.sequence = start.sequence();
        this.offset = start.offset();
        this.windowOffset = offset;
    }

    /** The entry that is expected next. */
    long sequence() {
        return sequence;
    }

    long offset() {
        return offset;
    }

    /** The payload of the expected entry, or null, without moving, if its record is not there and intact. */
    @Nullable
    ByteBuffer next() throws IOException {
        long size = Segment.RECORD.claimedSize(peek(Format.HEADER_BYTES));
        // A damaged length must not decide how much memory we ask for.
        if (size < 0 || (size > MAX_READ_AHEAD_BYTES && size > Math.min(file.size() - offset, Integer.MAX_VALUE))) {
            return null;
        }
        ByteBuffer envelope = peek((int) size);
        if (!Segment.RECORD.isIntact(envelope)) {
            return null;
        }
        ByteBuffer body = Segment.RECORD.body(envelope, path);
        if (body.getLong() != sequence) {
            return null;
        }
        sequence++;
        offset += Segment.stride(size);
        return body;
    }

    /** As {@link #next}, in an array that the caller owns. */
    byte @Nullable [] nextCopy() throws IOException {
        ByteBuffer payload = next();
        if (payload == null) {
            return null;
        }
        byte[] copy = new byte[payload.remaining()];
        payload.get(copy);
        return copy;
    }

    /** Whether nobody has begun to write a record here. */
    boolean isAtBlank() throws IOException {
        ByteBuffer start = peek(1);
        return !start.hasRemaining() || start.get(0) == 0;
    }

    /** Whether only zeros remain. This ends the walk. */
    boolean isRestBlank() throws IOException {
        return isAtBlank() && !anyWordOfRest(word -> word != 0);
    }

    /** Searches the aligned 8-byte words that remain. This ends the walk. */
    boolean anyWordOfRest(LongPredicate test) throws IOException {
        ByteBuffer words;
        do {
            words = peek(MAX_READ_AHEAD_BYTES);
            offset += words.limit();
            while (words.remaining() >= Long.BYTES) {
                if (test.test(words.getLong())) {
                    return true;
                }
            }
        } while (words.limit() == MAX_READ_AHEAD_BYTES);
        return false;
    }

    /** The next {@code length} bytes, or fewer at the end of the file. */
    private ByteBuffer peek(int length) throws IOException {
        if (offset + length > windowOffset + window.limit()) {
            window = ByteBuffer.allocate(Math.max(length, readAhead));
            windowOffset = offset;
            file.read(window, offset);
            window.flip();
            readAhead = Math.min(readAhead * 8, MAX_READ_AHEAD_BYTES);
        }
        int from = (int) (offset - windowOffset);
        return window.slice(from, Math.min(length, window.limit() - from));
    }
}
