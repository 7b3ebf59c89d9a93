package omnigraph.graph.vector;

import omnigraph.graph.search.Lucene;
import omnigraph.storage.column.VectorColumn;
import org.apache.lucene.util.VectorUtil;

/** Squared distances from one vector. One that is too large for a float is the largest float. Not thread-safe. */
final class Distances {
    /** Lucene's kernel takes whole arrays. Copying several vectors before using any lets their cache misses overlap. */
    private static final int COPY_FLOATS = 2048;

    private static final int MAX_COPIES = 16;

    static {
        Lucene.quiet();
    }

    private final float[] origin;
    private final float[][] copies;

    /** Follows later changes to {@code origin}. */
    Distances(float[] origin) {
        this.origin = origin;
        this.copies = new float[Math.clamp(COPY_FLOATS / origin.length, 1, MAX_COPIES)][origin.length];
    }

    /** With SIMD, where the JVM has it. */
    float rough(VectorColumn vectors, int row) {
        vectors.read(row, copies[0]);
        return rough(copies[0]);
    }

    /** The same for the first {@code count} of these rows. */
    void rough(VectorColumn vectors, int[] rows, int count, float[] out) {
        for (int from = 0; from < count; from += copies.length) {
            int size = Math.min(copies.length, count - from);
            for (int i = 0; i < size; i++) {
                vectors.read(rows[from + i], copies[i]);
            }
            for (int i = 0; i < size; i++) {
                out[from + i] = rough(copies[i]);
            }
        }
    }

    /** The largest rough distance of a row whose exact one is no more than this. */
    double roughBound(double exact) {
        return exact * (1 + (origin.length + 4) * Math.ulp(1f)) + Float.MIN_NORMAL;
    }

    /** The same on every machine. */
    float exact(VectorColumn vectors, int row) {
        float[] vector = copies[0];
        vectors.read(row, vector);
        // Two sums, since each addition waits for the one before.
        double even = 0;
        double odd = 0;
        for (int i = 1; i < vector.length; i += 2) {
            even += square(origin[i - 1], vector[i - 1]);
            odd += square(origin[i], vector[i]);
        }
        int last = vector.length - 1;
        double sum = even + odd + (last % 2 == 0 ? square(origin[last], vector[last]) : 0);
        return Math.min((float) sum, Float.MAX_VALUE);
    }

    private static double square(double first, double second) {
        return (first - second) * (first - second);
    }

    private float rough(float[] vector) {
        float distance = VectorUtil.squareDistance(origin, vector);
        return distance < Float.MAX_VALUE ? distance : Float.MAX_VALUE;
    }
}
