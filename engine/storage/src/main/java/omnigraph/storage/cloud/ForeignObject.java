package omnigraph.storage.cloud;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import omnigraph.compiler.error.GraphException;

/** One version of an object that is not ours, such as the source of a load. Its failures are not the store's health. */
public final class ForeignObject {
    private static final int REQUEST_BYTES = 4 << 20;

    private final Transport transport;
    private final String key;
    private final long size;
    private final String version;

    private ForeignObject(Transport transport, String key) throws IOException {
        this.transport = transport;
        this.key = key;
        Answer head = send(Creations.head(key));
        this.size = Long.parseLong(head.header("content-length"));
        this.version = head.header("etag");
    }

    /** Sends one HEAD. The message of a failure, here or in a read, is its reason alone. */
    public static ForeignObject find(Bucket bucket, String key) throws IOException {
        try {
            return new ForeignObject(bucket.client().transport().unobserved(), key);
        } catch (GraphException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public long size() {
        return size;
    }

    /** It holds no connection between reads. */
    public InputStream open() {
        return new BufferedInputStream(new RangeStream(size, this::read), Math.clamp(size, 1, REQUEST_BYTES));
    }

    private void read(long position, ByteBuffer target) throws IOException {
        Call range = Ranges.call(key, position, target.remaining());
        Ranges.check(send(range.header("if-match", version).into(target)), position);
    }

    private Answer send(Call call) throws IOException {
        Answer answer = transport.send(call);
        return switch (answer.failure()) {
            case null -> answer;
            case NOT_FOUND -> throw new IOException("there is no such object");
            case PRECONDITION -> throw new IOException("it was replaced while it was being read");
            case TRANSIENT, CONFIGURATION, PERMANENT, UNKNOWN -> throw new IOException(answer.reason());
        };
    }
}
