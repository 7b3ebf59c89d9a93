package omnigraph.cli.client;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The {@code length} bytes of a value from {@code start} on. */
public record BlobStream(BlobFacts.Managed value, long start, long length, InputStream bytes) implements Closeable {
    /** From {@code start} up to {@code end}. If the value no longer has the ETag {@code ifSame}, all of it comes instead. */
    public record Range(long start, long end, @Nullable String ifSame) {
        public static final Range ALL = new Range(0, Long.MAX_VALUE, null);

        boolean isAll() {
            return start == 0 && end == Long.MAX_VALUE;
        }
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
