package omnigraph.graph.load;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import omnigraph.compiler.error.GraphException;

/** Stops the parser as soon as it has read too much for one record, whatever token it is in. */
final class RecordLimit extends FilterInputStream {
    /** The parser reads ahead of the record that it is in, by less than this. */
    private static final int READ_AHEAD_BYTES = 16 << 10;

    private final long maxBytes;
    private long recordBytes;
    private boolean counting;

    RecordLimit(InputStream in, long maxBytes) {
        super(in);
        this.maxBytes = maxBytes;
    }

    static GraphException exceeded(long maxBytes, long recordBytes) {
        return GraphException.limitExceeded("load_record_max_bytes", maxBytes, recordBytes);
    }

    void startRecord() {
        recordBytes = 0;
        counting = true;
    }

    /** Bytes that are streamed away, or lie between records, do not count. */
    void counting(boolean on) {
        counting = on;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (recordBytes > maxBytes + READ_AHEAD_BYTES) {
            throw exceeded(maxBytes, recordBytes);
        }
        int read = in.read(buffer, offset, Math.min(length, READ_AHEAD_BYTES));
        if (counting) {
            recordBytes += read;
        }
        return read;
    }
}
