package omnigraph.graph.external;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;
import omnigraph.graph.blob.BulkInput;

/** Holds a source to its limit, and blames its failures on it instead of on whoever is reading. */
final class SourceStream extends BulkInput {
    private final Location source;
    private final InputStream bytes;
    private final long maxBytes;
    private long count;

    private SourceStream(Location source, InputStream bytes, long maxBytes) {
        this.source = source;
        this.bytes = bytes;
        this.maxBytes = maxBytes;
    }

    static InputStream of(Location source, Content content, long maxBytes) throws IOException {
        if (content.length() > maxBytes) {
            content.bytes().close();
            throw tooLong(maxBytes, content.length());
        }
        return new SourceStream(source, content.bytes(), maxBytes);
    }

    static GraphException unreadable(Location source, IOException failure) {
        String reason = switch (failure) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission is denied";
            // Its message has the path that links lead to.
            case FileSystemException other -> Objects.requireNonNullElse(other.getReason(), "it cannot be opened");
            case ConnectException _ -> "no connection could be made";
            case IOException other ->
                Objects.requireNonNullElse(other.getMessage(), other.getClass().getSimpleName());
        };
        return new GraphException(
                ErrorCode.EXTERNAL_SOURCE_FAILED,
                "cannot read %s: %s".formatted(source, reason),
                new ErrorDetail.ExternalSource(source.toString(), reason));
    }

    @Override
    public int read(byte[] target, int from, int length) {
        try {
            int read = bytes.read(target, from, length);
            count += Math.max(0, read);
            if (count > maxBytes) {
                throw tooLong(maxBytes, count);
            }
            return read;
        } catch (IOException e) {
            throw unreadable(source, e);
        }
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    private static GraphException tooLong(long maxBytes, long bytes) {
        return GraphException.limitExceeded(Setting.LOAD_SOURCE_MAX_BYTES.toString(), maxBytes, bytes);
    }
}
