package omnigraph.graph.blob;

import java.io.InputStream;

/** A stream that is made to be read an array at a time, and whose failures are unchecked. */
public abstract class BulkInput extends InputStream {
    @Override
    public abstract int read(byte[] target, int from, int length);

    @Override
    public final int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
