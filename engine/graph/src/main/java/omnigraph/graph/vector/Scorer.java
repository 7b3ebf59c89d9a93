package omnigraph.graph.vector;

import java.util.function.IntPredicate;
import omnigraph.storage.column.VectorColumn;
import org.apache.lucene.util.hnsw.RandomVectorScorer;

/** Distances as Lucene wants them: negated, so that more is better. */
class Scorer implements RandomVectorScorer {
    static final IntPredicate ALL = _ -> true;

    final VectorColumn vectors;
    private final Distances distances;
    private final IntPredicate visible;

    /** A row that is not {@code visible} seems as far away as can be. */
    Scorer(VectorColumn vectors, Distances distances, IntPredicate visible) {
        this.vectors = vectors;
        this.distances = distances;
        this.visible = visible;
    }

    @Override
    public final float score(int row) {
        return visible.test(row) ? -distances.rough(vectors, row) : -Float.MAX_VALUE;
    }

    @Override
    public final float bulkScore(int[] rows, float[] scores, int count) {
        distances.rough(vectors, rows, count, scores);
        float best = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            scores[i] = visible.test(rows[i]) ? -scores[i] : -Float.MAX_VALUE;
            best = Math.max(best, scores[i]);
        }
        return best;
    }

    @Override
    public final int maxOrd() {
        return vectors.size();
    }
}
