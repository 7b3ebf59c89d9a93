package omnigraph.async;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.storage.store.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Holds a load's body until all of it has come: in memory if it is small, else in a file. The file has no name once it
 * is open, so not even a killed process leaves it behind. Closing the finished stream frees it.
 */
final class Spool implements Chunks.Sink<InputStream> {
    static final int MEMORY_MAX_BYTES = 256 << 10;

    private final Path folder;
    private final Limits limits;
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private @Nullable FileChannel file;
    private long size;

    Spool(Path folder, Limits limits) {
        this.folder = folder;
        this.limits = limits;
    }

    @Override
    public void write(ByteBuffer bytes) {
        size += bytes.remaining();
        limits.check(Limit.LOAD_SOURCE_MAX_BYTES, size);
        try {
            append(bytes);
        } catch (IOException e) {
            throw Failures.failed("write to", folder, e);
        }
    }

    private void append(ByteBuffer bytes) throws IOException {
        if (file == null && size > MEMORY_MAX_BYTES) {
            Path path = Files.createDirectories(folder).resolve("load-" + UUID.randomUUID());
            file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
            OutputStream start = Channels.newOutputStream(file);
            memory.writeTo(start);
        }
        var channel = file == null ? Channels.newChannel(memory) : file;
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    /** Resetting the stream starts it again. */
    @Override
    public InputStream finish() throws IOException {
        FileChannel spilled = file;
        if (spilled == null) {
            return new ByteArrayInputStream(memory.toByteArray());
        }
        return new FilterInputStream(Channels.newInputStream(spilled.position(0))) {
            @Override
            public void reset() throws IOException {
                spilled.position(0);
            }
        };
    }

    @Override
    public void abort() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
