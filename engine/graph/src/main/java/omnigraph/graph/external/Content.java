package omnigraph.graph.external;

import java.io.InputStream;

/** An open source. {@code length} is negative if it is not known beforehand. */
record Content(InputStream bytes, long length) {}
