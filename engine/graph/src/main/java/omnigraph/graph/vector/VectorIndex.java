package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import omnigraph.storage.column.VectorColumn;

/**
 * The HNSW graph of one file's vectors, and how far to walk it. The vectors themselves stay in their column.
 *
 * @param twins the rows that are not in the graph, by the one there that has the same vector
 * @param tunings by ascending radius. The last is infinite
 */
public record VectorIndex(Links links, RowLists twins, List<Tuning> tunings) {
    /** For a file that is best scanned. */
    static final VectorIndex NONE = new VectorIndex(Links.NONE, RowLists.NONE, List.of(Tuning.NONE));

    /** A walk visits a few hundred nodes, so a scan that costs less than this many visits is not worth replacing. */
    private static final int LEAST_VISITS_SAVED = 1500;

    static VectorIndex build(VectorColumn vectors, Runnable checkWanted) {
        Twins twins = new Twins(vectors);
        int[] rows = twins.firsts();
        if (!paysFor(rows.length, vectors.dimension())) {
            return NONE;
        }
        // Rows often come topic by topic, and linking them in that order leaves few links between topics.
        IntArrays.shuffle(rows, new Random(rows.length));
        Links links = new Construction(vectors).link(rows, checkWanted);
        List<Tuning> tunings = new Calibration(vectors, rows, links, checkWanted).tunings();
        return tunings.getFirst().steps().isEmpty() ? NONE : new VectorIndex(links, twins.later(), tunings);
    }

    static boolean paysFor(int vectors, int dimension) {
        return (long) vectors * Prices.scan(dimension) >= (long) LEAST_VISITS_SAVED * Prices.visit(dimension);
    }

    static VectorIndex read(ByteBuffer bytes) {
        ByteBuffer in = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        Links links = Links.readFrom(in);
        RowLists twins = RowLists.readFrom(in);
        List<Tuning> tunings = new ArrayList<>();
        while (in.hasRemaining()) {
            tunings.add(Tuning.readFrom(in));
        }
        return new VectorIndex(links, twins, List.copyOf(tunings));
    }

    byte[] write() {
        ByteBuffer out = ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN);
        links.writeTo(out);
        twins.writeTo(out);
        tunings.forEach(tuning -> tuning.writeTo(out));
        return out.array();
    }

    int bytes() {
        return links.bytes()
                + twins.bytes()
                + tunings.stream().mapToInt(Tuning::bytes).sum();
    }

    /** The one with which every search begins. */
    Tuning near() {
        return tunings.getFirst();
    }

    Tuning tuningAt(double distance) {
        int band = 0;
        while (distance > tunings.get(band).radius()) {
            band++;
        }
        return tunings.get(band);
    }
}
