package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.IntStream;
import omnigraph.storage.column.VectorColumn;

/**
 * The HNSW graph of one file's vectors, and how far to walk it. The vectors themselves stay in their column.
 *
 * @param nearRadius a query is near if some row is this close to it, and otherwise far
 */
public record VectorIndex(Links links, float nearRadius, Tuning near, Tuning far) {
    /** For a file that is best scanned. */
    static final VectorIndex NONE = new VectorIndex(Links.NONE, 0, Tuning.NONE, Tuning.NONE);

    /** A walk visits a few hundred nodes, so a scan that costs less than this many visits is not worth replacing. */
    private static final int LEAST_VISITS_SAVED = 1500;

    static VectorIndex build(VectorColumn vectors, Runnable checkWanted) {
        int[] rows = IntStream.range(0, vectors.size())
                .filter(row -> !vectors.isNull(row))
                .toArray();
        if (!paysFor(rows.length, vectors.dimension())) {
            return NONE;
        }
        // Rows often come topic by topic, and linking them in that order leaves few links between topics.
        IntArrays.shuffle(rows, new Random(rows.length));
        Links links = new Construction(vectors).link(rows, checkWanted);
        return new Calibration(vectors, rows, links, checkWanted).index();
    }

    static boolean paysFor(int vectors, int dimension) {
        return (long) vectors * Prices.scan(dimension) >= (long) LEAST_VISITS_SAVED * Prices.visit(dimension);
    }

    static VectorIndex read(ByteBuffer bytes) {
        ByteBuffer in = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        return new VectorIndex(Links.readFrom(in), in.getFloat(), Tuning.readFrom(in), Tuning.readFrom(in));
    }

    byte[] write() {
        ByteBuffer out = ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN);
        links.writeTo(out);
        out.putFloat(nearRadius);
        near.writeTo(out);
        far.writeTo(out);
        return out.array();
    }

    int bytes() {
        return links.bytes() + Float.BYTES + near.bytes() + far.bytes();
    }
}
