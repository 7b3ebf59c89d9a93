package omnigraph.storage.blob;

import java.io.IOException;
import java.io.OutputStream;

/** Produces a value whose length is not known beforehand. */
@FunctionalInterface
public interface BlobWriter {
    /** Closing the stream is harmless and not needed. */
    void writeTo(OutputStream out) throws IOException;
}
