package omnigraph.graph.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.JsonStrings;
import omnigraph.compiler.type.Values;

/** Whole records, with a gap wherever the Base64 of a Blob belongs. */
final class Text extends OutputStream {
    /** About what a gap takes on the heap. */
    private static final int GAP_BYTES = 256;

    private static final byte[] BLOB_START = ('"' + Values.BASE64_PREFIX).getBytes(UTF_8);

    record Gap(int at, BlobValue.Managed blob) {}

    /** In the order of their places. */
    final List<Gap> gaps = new ArrayList<>();

    byte[] array = {};
    int length;

    long weight() {
        return length + (long) GAP_BYTES * gaps.size();
    }

    void reset() {
        length = 0;
        gaps.clear();
    }

    @Override
    public void write(int oneByte) {
        reserve(1)[length++] = (byte) oneByte;
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        System.arraycopy(bytes, from, reserve(count), length, count);
        length += count;
    }

    void writeBlob(BlobValue value) {
        switch (value) {
            case BlobValue.Managed blob -> {
                write(BLOB_START);
                gaps.add(new Gap(length, blob));
                write('"');
            }
            case BlobValue.External(String uri) -> write(JsonStrings.quote(uri).getBytes(UTF_8));
            case BlobValue.Inline _ -> throw new IllegalStateException("a table holds no Blob's bytes");
        }
    }

    /** Adds the UTF-8 as a JSON string, unless some of it needs escaping. */
    boolean quoteIfPlain(byte[] utf8, int from, int to) {
        for (int at = from; at < to; at++) {
            int next = utf8[at] & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                return false;
            }
        }
        byte[] out = reserve(to - from + 2);
        out[length] = '"';
        System.arraycopy(utf8, from, out, length + 1, to - from);
        length += to - from + 2;
        out[length - 1] = '"';
        return true;
    }

    private byte[] reserve(int bytes) {
        if (bytes > array.length - length) {
            array = ByteArrays.grow(array, Math.addExact(length, bytes), length);
        }
        return array;
    }
}
