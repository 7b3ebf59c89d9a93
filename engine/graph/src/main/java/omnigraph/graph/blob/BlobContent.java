package omnigraph.graph.blob;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobReader;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** The bytes that a cell held in one snapshot, whatever is written later. Thread-safe, and needs no closing. A stream
 * that is open outlasts any cleanup; to open one after the grace period, pin the snapshot. */
public final class BlobContent {
    private final BlobStore store;
    private final BlobValue.Managed value;
    private final String etag;

    public BlobContent(BlobStore store, BlobValue.Managed value, String etag) {
        this.store = store;
        this.value = value;
        this.etag = etag;
    }

    public long size() {
        return value.length();
    }

    /** Without quotes. */
    public String etag() {
        return etag;
    }

    public @Nullable String mediaType() {
        return value.mediaType();
    }

    public InputStream stream() {
        return range(0, size());
    }

    /** {@code length} bytes from {@code offset} on, or fewer if the value ends first. The caller closes the stream. */
    public InputStream range(long offset, long length) {
        if (offset < 0 || length < 0) {
            throw GraphException.invalidInput("a range has no negative offset or length");
        }
        if (offset > size()) {
            throw new GraphException(
                    ErrorCode.RANGE_NOT_SATISFIABLE,
                    "the range starts at %d, but the Blob has %d bytes".formatted(offset, size()),
                    new ErrorDetail.BlobRange(offset, offset + Math.min(length, Long.MAX_VALUE - offset), size()));
        }
        long end = offset + Math.min(length, size() - offset);
        return new Range(store.open(value).expect(offset, end), offset, end);
    }

    private static final class Range extends BulkInput {
        private final BlobReader reader;
        private final long end;
        private long position;

        Range(BlobReader reader, long start, long end) {
            this.reader = reader;
            this.position = start;
            this.end = end;
        }

        @Override
        public int read(byte[] target, int from, int length) {
            Objects.checkFromIndexSize(from, length, target.length);
            int count = (int) Math.min(length, end - position);
            reader.read(position, ByteBuffer.wrap(target, from, count));
            position += count;
            return count == 0 && length > 0 ? -1 : count;
        }

        @Override
        public long skip(long bytes) {
            long skipped = Math.clamp(bytes, 0, end - position);
            position += skipped;
            return skipped;
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
