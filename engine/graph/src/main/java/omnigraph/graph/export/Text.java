package omnigraph.graph.export;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.type.BlobValue;

/** Whole records, with a gap wherever the Base64 of a Blob belongs. */
final class Text extends FastByteArrayOutputStream {
    /** About what a gap takes on the heap. */
    private static final int GAP_BYTES = 256;

    record Gap(int at, BlobValue.Managed blob) {}

    /** In the order of their places. */
    final List<Gap> gaps = new ArrayList<>();

    long weight() {
        return length + (long) GAP_BYTES * gaps.size();
    }

    @Override
    public void reset() {
        super.reset();
        gaps.clear();
    }
}
