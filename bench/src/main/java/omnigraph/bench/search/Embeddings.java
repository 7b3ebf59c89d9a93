package omnigraph.bench.search;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.lucene.util.VectorUtil;

/**
 * Synthetic unit vectors that are shaped like embeddings: overlapping topics of uneven size and spread in 24 hidden
 * dimensions, turned into the full number, with a little noise in all of those. Queries are drawn in the same way.
 */
final class Embeddings {
    static final int TOPICS = 200;
    static final int BUCKETS = 1000;

    private static final int HIDDEN_DIMENSIONS = 24;
    private static final float NOISE = 0.5f;

    final int documents;
    final int dimension;

    private final float[][] axes;
    private final float[][] centres;
    private final float[][] spreads = new float[TOPICS][HIDDEN_DIMENSIONS];

    /** {@code bucket} has nothing to do with the vector. */
    @SuppressWarnings("ArrayRecordComponent")
    record Document(int bucket, int topic, float[] vector) {}

    Embeddings(int documents, int dimension) {
        this.documents = documents;
        this.dimension = dimension;
        var random = new SplittableRandom(Long.MIN_VALUE);
        axes = gaussian(HIDDEN_DIMENSIONS, dimension, random);
        centres = gaussian(TOPICS, HIDDEN_DIMENSIONS, random);
        for (float[] spread : spreads) {
            for (int i = 0; i < spread.length; i++) {
                spread[i] = random.nextFloat(0.2f, 1);
            }
        }
    }

    /** Of a process that was given {@link #arguments} first. */
    static Embeddings of(String[] args) {
        return new Embeddings(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    }

    List<String> arguments() {
        return List.of(Integer.toString(documents), Integer.toString(dimension));
    }

    String name() {
        return "vectors-%dx%d".formatted(documents, dimension);
    }

    Document document(int number) {
        var random = new SplittableRandom(number).split();
        int topic = (int) (TOPICS * Math.pow(random.nextDouble(), 2));
        float[] vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            vector[i] = NOISE * (float) random.nextGaussian();
        }
        for (int axis = 0; axis < HIDDEN_DIMENSIONS; axis++) {
            float along = centres[topic][axis] + spreads[topic][axis] * (float) random.nextGaussian();
            for (int i = 0; i < dimension; i++) {
                vector[i] += along * axes[axis][i];
            }
        }
        return new Document(random.nextInt(BUCKETS), topic, VectorUtil.l2normalize(vector));
    }

    float[][] queries(int count) {
        float[][] queries = new float[count][];
        Arrays.setAll(queries, i -> document(-1 - i).vector());
        return queries;
    }

    private static float[][] gaussian(int rows, int columns, SplittableRandom random) {
        float[][] matrix = new float[rows][columns];
        for (float[] row : matrix) {
            for (int i = 0; i < columns; i++) {
                row[i] = (float) random.nextGaussian();
            }
        }
        return matrix;
    }
}
