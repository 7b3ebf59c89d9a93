package omnigraph.graph.vector;

import java.io.IOException;
import java.io.UncheckedIOException;
import omnigraph.storage.column.VectorColumn;
import org.apache.lucene.search.AbstractKnnCollector;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.hnsw.FloatHeap;
import org.apache.lucene.util.hnsw.HnswGraphSearcher;
import org.apache.lucene.util.hnsw.NeighborQueue;

/**
 * One run of Lucene's searcher over one file, and the rule for when it stops.
 *
 * <p>It follows the links of the closest few nodes, its beam, and those of any node that is within a factor of the
 * worst hit so far. So it goes further by itself when many rows are about equally close, as they are to a query that
 * is unlike the data, and less far when other files have given better hits.
 */
final class Walk extends AbstractKnnCollector {
    static final int UNBOUNDED = 0;

    private final Closest closest;
    private final Scorer scorer;
    private final int firstRow;
    private final double stretch;
    private final Nearest beam;
    private final Nearest widest;
    private final int visitPrice;
    private RowLists twins = RowLists.NONE;
    private float least = Float.POSITIVE_INFINITY;
    private float radius = Float.POSITIVE_INFINITY;

    /** It keeps to the closest {@code width} nodes whatever the hits, unless that is {@link #UNBOUNDED}. */
    Walk(Closest closest, Scorer scorer, int firstRow, Effort effort, int width, long allowance) {
        super(effort.beam(), Math.max(1, allowance / Prices.visit(scorer.vectors.dimension())));
        this.closest = closest;
        this.scorer = scorer;
        this.firstRow = firstRow;
        this.stretch = effort.stretch();
        this.beam = new Nearest(effort.beam());
        this.widest = new Nearest(width);
        this.visitPrice = Prices.visit(scorer.vectors.dimension());
    }

    /** False if it used up its allowance. */
    boolean through(Links links, RowLists twinsOfNodes) {
        twins = twinsOfNodes;
        try {
            // Left to itself Lucene marks visits in a sparse set, which is slower.
            new HnswGraphSearcher(new NeighborQueue(k(), true), new FixedBitSet(scorer.maxOrd()))
                    .search(this, scorer, links.cursor(), null);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return !earlyTerminated();
    }

    long cost() {
        return visitedCount * visitPrice;
    }

    /** The distance to the closest node that it came upon, live or not. */
    float least() {
        return least;
    }

    /** Whether its width stopped it short of where the hits, as they are now, would have. */
    boolean fellShort() {
        return radius < reach();
    }

    @Override
    public boolean collect(int offset, float score) {
        VectorColumn vectors = scorer.vectors;
        closest.meter.work(visitPrice);
        if (closest.hasChance(-score)) {
            closest.consider(vectors, offset, firstRow + offset, -score);
            considerTwins(offset, -score);
        }
        least = Math.min(least, -score);
        beam.offer(score);
        widest.offer(score);
        radius = Math.max(beam.radius(), Math.min(widest.radius(), reach()));
        return true;
    }

    @Override
    public float minCompetitiveSimilarity() {
        return -radius;
    }

    @Override
    public int numCollected() {
        return 0;
    }

    /** What it finds goes to {@link Closest} instead. */
    @Override
    public TopDocs topDocs() {
        throw new UnsupportedOperationException();
    }

    private void considerTwins(int offset, float distance) {
        int position = twins.position(offset);
        if (position < 0) {
            return;
        }
        for (int i = twins.starts()[position]; i < twins.starts()[position + 1]; i++) {
            closest.meter.work(visitPrice);
            closest.consider(scorer.vectors, offset, firstRow + twins.rows()[i], distance);
        }
    }

    private float reach() {
        return (float) (closest.hits.bar() * stretch);
    }

    /** The distance within which so many of the nodes seen lie. */
    private static final class Nearest {
        private final int count;
        private final FloatHeap scores;

        Nearest(int count) {
            this.count = count;
            this.scores = new FloatHeap(count);
        }

        void offer(float score) {
            if (count != UNBOUNDED) {
                scores.offer(score);
            }
        }

        float radius() {
            return count == UNBOUNDED || scores.size() < count ? Float.POSITIVE_INFINITY : -scores.peek();
        }
    }
}
