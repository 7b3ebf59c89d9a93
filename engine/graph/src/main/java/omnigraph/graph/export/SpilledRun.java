package omnigraph.graph.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.column.TextColumn;

/** The records of one slice, read back from the {@link Spill}. Each is its id, its gaps and its text. */
final class SpilledRun extends Run {
    private final Spill spill;
    private final Text text;
    private final long end;
    private long position;
    private ByteBuffer window;

    /** Reads what {@link #append} has put from {@code start} up to {@code end}. */
    SpilledRun(Spill spill, long start, long end, int windowBytes, Text text) {
        this.spill = spill;
        this.text = text;
        this.position = start;
        this.end = end;
        this.window =
                ByteBuffer.allocate((int) Math.min(windowBytes, end - start)).flip();
    }

    static void append(Spill spill, TextColumn ids, int row, Text record) throws IOException {
        spill.putSized(ids.utf8(), ids.start(row), ids.end(row));
        spill.putInt(record.gaps.size());
        for (Text.Gap gap : record.gaps) {
            spill.putInt(gap.at());
            putString(spill, gap.blob().object());
            spill.putLong(gap.blob().offset());
            spill.putLong(gap.blob().length());
            putString(spill, gap.blob().sha256());
        }
        spill.putSized(record.array, 0, record.length);
    }

    @Override
    boolean advance() throws IOException {
        if (position == end && !window.hasRemaining()) {
            return false;
        }
        int length = getInt();
        int start = take(length);
        setId(window.array(), start, start + length);
        return true;
    }

    @Override
    void write() throws IOException {
        for (int gaps = getInt(); gaps > 0; gaps--) {
            int at = text.length + getInt();
            text.gaps.add(
                    new Text.Gap(at, new BlobValue.Managed(getString(), getLong(), getLong(), getString(), null)));
        }
        // In parts, so that the windows stay small however long the records are.
        for (int left = getInt(), count; left > 0; left -= count) {
            count = Math.min(left, holding(1).remaining());
            text.write(window.array(), take(count), count);
        }
    }

    private static void putString(Spill spill, String value) throws IOException {
        byte[] utf8 = value.getBytes(UTF_8);
        spill.putSized(utf8, 0, utf8.length);
    }

    private String getString() throws IOException {
        int length = getInt();
        int start = take(length);
        return new String(window.array(), start, length, UTF_8);
    }

    private int getInt() throws IOException {
        return holding(Integer.BYTES).getInt();
    }

    private long getLong() throws IOException {
        return holding(Long.BYTES).getLong();
    }

    /** Passes over so many bytes, and returns where the window has them. */
    private int take(int bytes) throws IOException {
        int start = holding(bytes).position();
        window.position(start + bytes);
        return start;
    }

    private ByteBuffer holding(int bytes) throws IOException {
        if (window.remaining() < bytes) {
            window = bytes > window.capacity() ? ByteBuffer.allocate(bytes).put(window) : window.compact();
            int count = (int) Math.min(window.remaining(), end - position);
            spill.read(position, window.limit(window.position() + count));
            position += count;
            window.flip();
        }
        return window;
    }
}
