package omnigraph.graph.export;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are appended and then read from anywhere. What its buffer cannot hold goes to a file, which has no name
 * once it is open, so not even a killed process leaves it behind.
 */
final class Spill implements AutoCloseable {
    static final int BUFFER_BYTES = 256 << 10;

    private final Path folder;
    private final ByteBuffer tail = ByteBuffer.allocate(BUFFER_BYTES);
    private @Nullable FileChannel file;
    private long fileBytes;

    Spill(Path folder) {
        this.folder = folder;
    }

    long size() {
        return fileBytes + tail.position();
    }

    void putInt(int value) throws IOException {
        withRoomFor(Integer.BYTES).putInt(value);
    }

    void putLong(long value) throws IOException {
        withRoomFor(Long.BYTES).putLong(value);
    }

    /** The number of bytes, then the bytes. */
    void putSized(byte[] bytes, int from, int to) throws IOException {
        putInt(to - from);
        for (int at = from, count; at < to; at += count) {
            count = Math.min(to - at, withRoomFor(1).remaining());
            tail.put(bytes, at, count);
        }
    }

    /** Fills {@code target} with the bytes from {@code position} on. */
    void read(long position, ByteBuffer target) throws IOException {
        long at = position;
        while (file != null && at < fileBytes && target.hasRemaining()) {
            int count = file.read(target, at);
            if (count < 0) {
                throw new EOFException();
            }
            at += count;
        }
        if (target.hasRemaining()) {
            target.put(tail.array(), (int) (at - fileBytes), target.remaining());
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private ByteBuffer withRoomFor(int bytes) throws IOException {
        if (tail.remaining() < bytes) {
            if (file == null) {
                Path path = Files.createDirectories(folder).resolve("export-" + UUID.randomUUID());
                file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
            }
            for (tail.flip(); tail.hasRemaining(); ) {
                fileBytes += file.write(tail);
            }
            tail.clear();
        }
        return tail;
    }
}
