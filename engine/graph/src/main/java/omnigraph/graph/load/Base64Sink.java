package omnigraph.graph.load;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.Base64;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.write.InlineBlobs;

/** Takes the text of a {@code base64:} value, piece by piece, and passes on its bytes. Closing ends the value. */
final class Base64Sink extends Writer {
    private static final int CHUNK_CHARS = 8 << 10;
    private static final byte NOT_BASE64 = '?';

    private final OutputStream out;
    private final byte[] chunk = new byte[CHUNK_CHARS];
    private int filled;
    private int prefixSeen;
    private boolean padded;

    Base64Sink(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int from, int length) throws IOException {
        for (int at = from; at < from + length; at++) {
            char next = text[at];
            if (prefixSeen < Values.BASE64_PREFIX.length()) {
                if (next != Values.BASE64_PREFIX.charAt(prefixSeen++)) {
                    throw InlineBlobs.externalDenied();
                }
            } else {
                chunk[filled++] = next < 0x80 && !padded ? (byte) next : NOT_BASE64;
                if (filled == chunk.length) {
                    decodeChunk();
                }
            }
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        if (prefixSeen < Values.BASE64_PREFIX.length()) {
            throw InlineBlobs.externalDenied();
        }
        decodeChunk();
    }

    private void decodeChunk() throws IOException {
        try {
            out.write(Base64.getDecoder().decode(Arrays.copyOf(chunk, filled)));
        } catch (IllegalArgumentException _) {
            throw GraphException.invalidInput("the text after 'base64:' is not Base64");
        }
        padded = filled > 0 && chunk[filled - 1] == '=';
        filled = 0;
    }
}
