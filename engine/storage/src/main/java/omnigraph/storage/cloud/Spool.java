package omnigraph.storage.cloud;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are kept until the store has them. All but a few wait in a temporary file that has no name, since a
 * thousand slow uploads must not each hold a part in memory.
 */
final class Spool implements Body, AutoCloseable {
    private static final int MAX_MEMORY_BYTES = 64 << 10;

    private byte[] memory = new byte[0];
    private @Nullable DiskFile file;
    private int length;

    void append(ByteBuffer bytes) {
        int grown = length + bytes.remaining();
        if (grown <= MAX_MEMORY_BYTES) {
            if (grown > memory.length) {
                memory = Arrays.copyOf(memory, Math.clamp(2L * memory.length, grown, MAX_MEMORY_BYTES));
            }
            bytes.get(memory, length, bytes.remaining());
        } else {
            try {
                if (file == null) {
                    file = DiskFile.open(Files.createTempFile("omnigraph-", ".part"), READ, WRITE, DELETE_ON_CLOSE);
                    file.write(ByteBuffer.wrap(memory, 0, length), 0);
                    memory = new byte[0];
                }
                file.write(bytes, length);
            } catch (IOException e) {
                throw Failures.failed("write a part of an upload in", System.getProperty("java.io.tmpdir"), e);
            }
        }
        length = grown;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public InputStream open() {
        DiskFile spilled = file;
        if (spilled == null) {
            return new ByteArrayInputStream(memory, 0, length);
        }
        InputStream bytes = new RangeStream(length, (position, target) -> {
            try {
                spilled.read(target, position);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        // The S3 signer reads 4 KiB at a time.
        return new BufferedInputStream(bytes, MAX_MEMORY_BYTES);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw Failures.failed("close a part of an upload in", System.getProperty("java.io.tmpdir"), e);
        }
    }
}
