package omnigraph.graph.vector;

import java.util.Objects;
import omnigraph.graph.search.Arm;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Matches;

/** One {@code nearest}. It scans the rows that match, unless an {@link Approximation} is allowed and succeeds. */
public final class NearestArm implements Arm {
    private final Vectors vectors;
    private final Distances distances;
    private final boolean exact;

    public NearestArm(Vectors vectors, float[] query, boolean exact) {
        this.vectors = vectors;
        this.distances = new Distances(query);
        this.exact = exact;
    }

    @Override
    public void search(Matches matches, Hits hits) {
        if (!exact && vectors.mayWalk() && new Approximation(vectors, matches, hits).search(distances)) {
            hits.markApproximate();
            return;
        }
        Closest closest = new Closest(distances, hits, Scorer.ALL, vectors.meter());
        if (matches.isEverything()) {
            vectors.leaveEventLoopFor((double) vectors.table().liveRows() * Prices.scan(vectors.dimension()));
            vectors.scan(0, vectors.table().rowLimit(), closest);
        } else {
            vectors.scan(Objects.requireNonNull(matches.list(Long.MAX_VALUE)), closest);
        }
    }
}
