package omnigraph.graph.export;

import java.io.IOException;
import java.util.Arrays;

/** Records of one type in the order of their ids. It starts before the first. */
abstract sealed class Run implements Comparable<Run> permits StoredRun, SpilledRun {
    private byte[] bytes = {};
    private int from;
    private int to;

    /** Moves to the next record, if there is one. The current one must have been written. */
    abstract boolean advance() throws IOException;

    /** Adds the current record to the export's text. */
    abstract void write() throws IOException;

    /** Says where the current record's id lies, until it is written. */
    final void setId(byte[] utf8, int start, int end) {
        bytes = utf8;
        from = start;
        to = end;
    }

    @Override
    public final int compareTo(Run other) {
        return Arrays.compareUnsigned(bytes, from, to, other.bytes, other.from, other.to);
    }
}
