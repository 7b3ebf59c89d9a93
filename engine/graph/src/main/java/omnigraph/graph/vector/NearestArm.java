package omnigraph.graph.vector;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import omnigraph.graph.search.Arm;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Matches;
import omnigraph.graph.search.Meter;
import omnigraph.graph.search.Scores;
import omnigraph.planner.Costs;
import org.roaringbitmap.RoaringBitmap;

/** One {@code nearest}. It scans the rows that match, unless finding them among the query's neighbours is much cheaper. */
public final class NearestArm implements Arm {
    /** A filter is tried on ever larger samples until so many rows pass, or the largest is reached. */
    private static final int ENOUGH_PASSES = 10;

    private static final int[] SAMPLES = {64, 512, 2048};

    /** Its multiples spread evenly, and follow no period that the rows might have. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    /** It looks among so many neighbours that too few match only by this many standard deviations of bad luck. */
    private static final double LUCK = 2;

    private static final int GROWTH = 3;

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
        if (!exact && hits.wanted() != Hits.ALL && vectors.mayWalk() && approximate(matches, hits)) {
            hits.markApproximate();
            return;
        }
        Closest closest = new Closest(distances, hits, Scorer.ALL, vectors.meter());
        if (matches.isEverything()) {
            leaveEventLoopFor((double) vectors.table().liveRows() * Prices.scan(vectors.dimension()));
            vectors.scan(0, vectors.table().rowLimit(), closest);
        } else {
            vectors.scan(Objects.requireNonNull(matches.list(Long.MAX_VALUE)), closest);
        }
    }

    /** False if a scan is to be done instead, in which case nothing was offered. */
    private boolean approximate(Matches matches, Hits hits) {
        int live = vectors.table().liveRows();
        RoaringBitmap listed = matches.isEverything() ? null : matches.list(Prices.visit(vectors.dimension()) * 100L);
        double share =
                matches.isEverything() ? 1 : listed == null ? sample(matches) : (double) listed.getCardinality() / live;
        if (!VectorIndex.paysFor((int) (share * live), vectors.dimension()) && (listed != null || share == 0)) {
            return false;
        }
        double scanCost = share * live * Prices.scan(vectors.dimension());
        double listCost = matches.isEverything() || listed != null ? 0 : (double) live * Costs.ROW;
        long budget = Prices.allowance(scanCost + listCost);

        Neighbourhood neighbourhood = new Neighbourhood(vectors);
        int wanted = hits.wanted();
        double neighbours = matches.isEverything() ? wanted : (wanted + 1 + LUCK * Math.sqrt(wanted)) / share;
        for (; neighbours < live; neighbours *= GROWTH) {
            double cost = neighbourhood.cost((int) neighbours);
            if (neighbourhood.spent() + cost > budget || listsWithin(matches, cost - scanCost)) {
                return false;
            }
            leaveEventLoopFor(cost);
            Scores found = neighbourhood.find(distances, (int) neighbours, budget);
            if (found == null || offerIfEnough(found, matches, hits)) {
                return found != null;
            }
        }
        return false;
    }

    private void leaveEventLoopFor(double cost) {
        if (cost > Meter.WORK_SLICE) {
            vectors.meter().blocking().check();
        }
    }

    private static boolean listsWithin(Matches matches, double budget) {
        return budget > 0 && matches.list((long) budget) != null;
    }

    private static boolean offerIfEnough(Scores found, Matches matches, Hits hits) {
        int[] rows = found.rows().toIntArray();
        Arrays.sort(rows);
        int count = matches.retain(rows, rows.length);
        if (count < hits.wanted()) {
            return false;
        }
        for (int i = 0; i < found.size(); i++) {
            if (Arrays.binarySearch(rows, 0, count, found.row(i)) >= 0) {
                hits.offer(found.row(i), found.value(i));
            }
        }
        return true;
    }

    /** About what share of the live rows match. */
    private double sample(Matches matches) {
        int rowLimit = vectors.table().rowLimit();
        int tried = 0;
        int passed = 0;
        for (int i = 0; i < SAMPLES.length && passed < ENOUGH_PASSES; tried = SAMPLES[i++]) {
            int[] rows = IntStream.range(tried, SAMPLES[i])
                    .map(n -> (int) (n * GOLDEN_RATIO % 1 * rowLimit))
                    .sorted()
                    .distinct()
                    .toArray();
            passed += matches.retain(rows, rows.length);
        }
        return Math.min(1, (double) passed / tried * rowLimit / vectors.table().liveRows());
    }
}
