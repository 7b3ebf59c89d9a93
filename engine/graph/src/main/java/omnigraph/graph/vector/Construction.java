package omnigraph.graph.vector;

import java.io.IOException;
import java.io.UncheckedIOException;
import omnigraph.storage.column.VectorColumn;
import org.apache.lucene.util.hnsw.HnswGraphBuilder;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;
import org.apache.lucene.util.hnsw.UpdateableRandomVectorScorer;

/** Has Lucene build the HNSW graph of a column. */
record Construction(VectorColumn vectors) implements RandomVectorScorerSupplier {
    /** The most neighbours of a node. On the lowest level it is twice this. */
    static final int LINKS = 16;

    /** Lucene's default of 100 takes half as long again, for a quarter of a point of recall. */
    private static final int BEAM = 64;

    private static final long SEED = 1;

    /** Links these rows, in this order. */
    Links link(int[] rows, Runnable checkWanted) {
        try {
            HnswGraphBuilder builder = HnswGraphBuilder.create(this, LINKS, BEAM, SEED, vectors.size());
            for (int row : rows) {
                checkWanted.run();
                builder.addGraphNode(row);
            }
            return Links.of(builder.getCompletedGraph(), vectors.size());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    @Override
    public UpdateableRandomVectorScorer scorer() {
        return new FromRow(vectors, new float[vectors.dimension()]);
    }

    @Override
    public RandomVectorScorerSupplier copy() {
        return this;
    }

    private static final class FromRow extends Scorer implements UpdateableRandomVectorScorer {
        private final float[] origin;

        FromRow(VectorColumn vectors, float[] origin) {
            super(vectors, new Distances(origin), ALL);
            this.origin = origin;
        }

        @Override
        public void setScoringOrdinal(int row) {
            vectors.read(row, origin);
        }
    }
}
