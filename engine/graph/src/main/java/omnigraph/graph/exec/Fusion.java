package omnigraph.graph.exec;

import com.google.common.math.LongMath;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Scores;

/** Reciprocal rank fusion of two arms. */
record Fusion(long k, Execution execution) {
    private static final int CANDIDATE_BYTES = 48;

    /** The best {@code count} nodes, with ties. */
    Scores fuse(Standings first, Standings second, long count) {
        // Past this place in both arms a node scores under 1 / (k + count), which the leaders of either arm reach.
        long depth = LongMath.saturatedAdd(k, LongMath.saturatedMultiply(2, count));
        IntSet candidates = new IntOpenHashSet(first.leaders(depth).rows());
        candidates.addAll(second.leaders(depth).rows());
        execution.allocate((long) CANDIDATE_BYTES * candidates.size());
        Int2IntOpenHashMap firstPlaces = first.places(candidates);
        Int2IntOpenHashMap secondPlaces = second.places(candidates);
        Hits hits = new Hits((int) Math.min(count, Hits.ALL), true, execution);
        candidates.forEach(row -> hits.offer(row, share(firstPlaces.get(row)) + share(secondPlaces.get(row))));
        return hits.finish();
    }

    private double share(int place) {
        return place == 0 ? 0 : 1 / ((double) k + place);
    }
}
