package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.function.IntPredicate;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Meter;
import omnigraph.storage.column.VectorColumn;

/** Passes on, with their exact distances, the rows whose rough distances leave them a chance. */
final class Closest {
    final Distances distances;
    final Hits hits;
    final Meter meter;

    private final IntPredicate admits;
    private double roughBar = Double.POSITIVE_INFINITY;
    private float[] rough = {};

    Closest(Distances distances, Hits hits, IntPredicate admits, Meter meter) {
        this.distances = distances;
        this.hits = hits;
        this.admits = admits;
        this.meter = meter;
    }

    /** For walks, which may come upon a row again. */
    static Closest ofDistinct(Distances distances, int wanted, IntPredicate admits, Meter meter) {
        IntSet seen = new IntOpenHashSet();
        return new Closest(distances, new Hits(wanted, false, meter), row -> admits.test(row) && seen.add(row), meter);
    }

    boolean hasChance(float roughDistance) {
        return roughDistance <= roughBar;
    }

    /** Considers the vector at this offset, which belongs to that row of the table. */
    void consider(VectorColumn vectors, int offset, int row, float roughDistance) {
        if (hasChance(roughDistance) && admits.test(row)) {
            hits.offer(row, distances.exact(vectors, offset));
            roughBar = distances.roughBound(hits.bar());
        }
    }

    /** The same for the first {@code count} of these offsets and rows. It changes both arrays. */
    void scan(VectorColumn vectors, int[] offsets, int[] rows, int count) {
        meter.work((long) count * Prices.scan(vectors.dimension()));
        int present = vectors.mayHaveNulls() ? dropNulls(vectors, offsets, rows, count) : count;
        if (rough.length < present) {
            rough = new float[present];
        }
        distances.rough(vectors, offsets, present, rough);
        for (int i = 0; i < present; i++) {
            consider(vectors, offsets[i], rows[i], rough[i]);
        }
    }

    private static int dropNulls(VectorColumn vectors, int[] offsets, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!vectors.isNull(offsets[i])) {
                offsets[kept] = offsets[i];
                rows[kept++] = rows[i];
            }
        }
        return kept;
    }
}
