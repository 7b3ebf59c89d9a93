package omnigraph.cli.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A streamed body. If its source fails it is never ended, so the server does nothing with the part that it got. */
final class Upload extends AbstractHttpEntity {
    private static final int PIECE_BYTES = 256 << 10;

    private final InputStream source;
    private final long length;
    private Cancellable exchange = () -> false;
    private boolean mayBeWhole;

    Upload(InputStream source, long length) {
        super((String) null, null);
        this.source = source;
        this.length = length;
    }

    void belongsTo(Cancellable request) {
        exchange = request;
    }

    /** Whether the server may have all of it. It does nothing with less. */
    boolean mayBeWhole() {
        return mayBeWhole || length == 0;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        try {
            copyTo(out);
        } catch (RuntimeException failure) {
            // The client closes the stream next, which would send the last chunk.
            exchange.cancel();
            throw failure;
        }
    }

    private void copyTo(OutputStream out) throws IOException {
        byte[] piece = new byte[PIECE_BYTES];
        long sent = 0;
        for (int count = read(piece); count > 0; count = read(piece)) {
            sent += count;
            if (length >= 0 && sent >= length && (sent > length || read(new byte[1]) > 0)) {
                throw changedSize();
            }
            mayBeWhole = sent == length;
            out.write(piece, 0, count);
        }
        if (sent < length) {
            throw changedSize();
        }
        mayBeWhole = true;
    }

    private int read(byte[] piece) {
        try {
            return source.read(piece);
        } catch (IOException e) {
            throw new GraphException(ErrorCode.STORAGE_FAILED, "cannot read the input: " + e.getMessage(), e);
        }
    }

    private static GraphException changedSize() {
        return GraphException.invalidInput("the file changed its size while it was being sent");
    }

    @Override
    public InputStream getContent() {
        return source;
    }

    @Override
    public long getContentLength() {
        return length;
    }

    @Override
    public boolean isStreaming() {
        return true;
    }

    @Override
    public void close() {}
}
