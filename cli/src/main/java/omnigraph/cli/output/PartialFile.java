package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** A download that outlasts its process: the bytes so far, and beside them the version of the value that they start. */
public final class PartialFile implements Closeable {
    private final Path destination, bytesFile, versionFile;
    private final FileChannel bytes;
    private boolean isFinished;

    private PartialFile(Path destination) throws IOException {
        this.destination = destination;
        bytesFile = Path.of(destination + ".omnigraph-part");
        versionFile = Path.of(destination + ".omnigraph-etag");
        bytes = FileChannel.open(bytesFile, CREATE, READ, WRITE, NOFOLLOW_LINKS);
    }

    /** Held by this process alone until it is closed. */
    public static PartialFile of(Path name) throws IOException {
        var partial = new PartialFile(WholeFile.destination(name));
        // The file that was opened may be one that its holder has renamed since.
        if (partial.bytes.tryLock() == null || !Files.exists(partial.bytesFile)) {
            partial.bytes.close();
            throw new GraphException(ErrorCode.WRITER_BUSY, "another command is saving to " + name);
        }
        WholeFile.inheritPermissions(partial.bytesFile, partial.destination);
        if (partial.version() == null) {
            partial.discard();
        }
        return partial;
    }

    public long size() throws IOException {
        return isFinished ? 0 : bytes.size();
    }

    public @Nullable String version() throws IOException {
        String version = Files.exists(versionFile) ? new String(Files.readAllBytes(versionFile), UTF_8) : "";
        return version.matches("\"[!#-~]+\"") ? version : null;
    }

    /** The first {@code length} bytes. */
    public InputStream start(long length) throws IOException {
        return ByteStreams.limit(Channels.newInputStream(bytes.position(0)), length);
    }

    /** Drops the bytes from {@code offset} on, for those of this version. */
    public OutputStream writeFrom(long offset, String version) throws IOException {
        bytes.truncate(offset).position(offset);
        Files.writeString(versionFile, version, CREATE, WRITE, TRUNCATE_EXISTING, NOFOLLOW_LINKS);
        return Channels.newOutputStream(bytes);
    }

    public void discard() throws IOException {
        bytes.truncate(0);
    }

    /** Puts the bytes in the destination's place, durably. */
    public void finish() throws IOException {
        bytes.force(true);
        Files.delete(versionFile);
        WholeFile.replace(destination, bytesFile);
        isFinished = true;
    }

    /** Leaves no files if it has no bytes. */
    @Override
    public void close() throws IOException {
        try (bytes) {
            if (!isFinished && bytes.size() == 0) {
                Files.deleteIfExists(versionFile);
                Files.delete(bytesFile);
            }
        }
    }

    @Override
    public String toString() {
        return bytesFile.toString();
    }
}
