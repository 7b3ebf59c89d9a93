package omnigraph.graph.load;

import java.io.Writer;
import java.util.Arrays;
import java.util.Base64;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Values;
import omnigraph.graph.external.AllowedBases;
import omnigraph.graph.write.BlobIntake;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/** Takes the text of one Blob, piece by piece. The bytes after {@code base64:} are stored as they come. */
final class BlobText extends Writer {
    private static final int CHUNK_CHARS = 8 << 10;
    private static final byte NOT_BASE64 = '?';

    private final BlobIntake blobs;

    /** The prefix so far, or else a URI. */
    private final StringBuilder start = new StringBuilder();

    private final byte[] chunk = new byte[CHUNK_CHARS];
    private BlobPack.@Nullable Value bytes;
    private int filled;
    private boolean padded;

    BlobText(BlobIntake blobs) {
        this.blobs = blobs;
    }

    @Override
    public void write(char[] text, int from, int length) {
        int at = from;
        int end = from + length;
        // One character more than a URI may have is enough to refuse it.
        while (bytes == null && at < end && start.length() <= AllowedBases.MAX_URI_CHARS) {
            if (Values.BASE64_PREFIX.contentEquals(start.append(text[at++]))) {
                bytes = blobs.pack().begin();
            }
        }
        BlobPack.Value out = bytes;
        for (; out != null && at < end; at++) {
            chunk[filled++] = text[at] < 0x80 && !padded ? (byte) text[at] : NOT_BASE64;
            if (filled == chunk.length) {
                decodeChunk(out);
            }
        }
    }

    /** What the cell is to hold, once all the text is written. */
    BlobValue finish() {
        if (bytes == null) {
            return blobs.external().apply(start.toString());
        }
        decodeChunk(bytes);
        return bytes.describe(null);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private void decodeChunk(BlobPack.Value out) {
        byte[] decoded;
        try {
            decoded = Base64.getDecoder().decode(Arrays.copyOf(chunk, filled));
        } catch (IllegalArgumentException _) {
            throw GraphException.invalidInput("the text after 'base64:' is not Base64");
        }
        out.write(decoded, 0, decoded.length);
        padded = filled > 0 && chunk[filled - 1] == '=';
        filled = 0;
    }
}
