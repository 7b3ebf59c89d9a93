package omnigraph.graph.vector;

import java.util.Arrays;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Matches;
import omnigraph.graph.search.Scores;
import omnigraph.planner.Costs;
import org.roaringbitmap.RoaringBitmap;

/** An attempt to find the hits among the query's neighbours, for much less than a scan of the rows that match would cost. */
final class Approximation {
    /** Walks are tuned to find nearly all of several rows, and are less sure of just one. */
    private static final int FEWEST_WANTED = 10;

    /** Enough to list the matches of a lookup or a short traversal. */
    private static final long QUICK_LIST_COST = 3000;

    /** A filter is tried on ever larger samples until so many rows pass. */
    private static final int ENOUGH_PASSES = 10;

    private static final int[] SAMPLES = {64, 512, 2048};

    /** Its multiples follow no period that the rows might have. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    /** How many standard deviations of bad luck a count is allowed. */
    private static final double LUCK = 2;

    private static final int GROWTH = 3;

    private final Vectors vectors;
    private final Matches matches;
    private final Hits hits;
    private final int live;
    private final Neighbourhood neighbourhood;
    private boolean mustList;

    Approximation(Vectors vectors, Matches matches, Hits hits) {
        this.vectors = vectors;
        this.matches = matches;
        this.hits = hits;
        this.live = vectors.table().liveRows();
        this.neighbourhood = new Neighbourhood(vectors);
    }

    /** False if a scan is to be done instead, in which case nothing was offered. */
    boolean search(Distances distances) {
        double share = share();
        long budget = budget(share);
        for (double neighbours = neighbours(share); isAffordable(neighbours, budget); neighbours *= GROWTH) {
            double cost = neighbourhood.cost((int) neighbours);
            double listBudget = cost - scanCost(share);
            if (mustList && listBudget > 0 && matches.list((long) listBudget) != null) {
                return false;
            }
            vectors.leaveEventLoopFor(cost);
            Scores found = neighbourhood.find(distances, (int) neighbours, budget);
            int[] matching = found == null ? new int[0] : matching(found);
            if (found != null && matching.length >= hits.wanted()) {
                offer(found, matching);
                return true;
            }
            // The filter shuns this neighbourhood. Its rows may be far off, in any direction, where walks are not to be
            // trusted.
            if (matching.length * GROWTH < hits.wanted()) {
                return false;
            }
        }
        return false;
    }

    /** About what share of the live rows match. It is zero as soon as that is plainly too few. */
    private double share() {
        if (matches.isEverything()) {
            return 1;
        }
        RoaringBitmap listed = matches.list(QUICK_LIST_COST);
        if (listed != null) {
            return (double) listed.getCardinality() / live;
        }
        mustList = true;
        int rowLimit = vectors.table().rowLimit();
        double share = 0;
        for (int size : SAMPLES) {
            int stride = rowLimit / size;
            int[] rows = new int[size];
            Arrays.setAll(rows, i -> (int) ((long) i * rowLimit / size) + (int) (i * GOLDEN_RATIO % 1 * stride));
            int passed = matches.retain(rows, size);
            double perPass = (double) rowLimit / live / size;
            share = Math.min(1, passed * perPass);
            double atMost = Math.min(1, withLuck(passed + 1) * perPass);
            if (!isAffordable(neighbours(atMost), budget(atMost))) {
                return 0;
            }
            if (passed >= ENOUGH_PASSES) {
                break;
            }
        }
        return share;
    }

    /** Among how many neighbours enough rows are all but sure to match. */
    private double neighbours(double share) {
        int wanted = Math.max(FEWEST_WANTED, hits.wanted());
        return matches.isEverything() ? wanted : withLuck(wanted) / share;
    }

    private static double withLuck(int count) {
        return count + LUCK * Math.sqrt(count);
    }

    private boolean isAffordable(double neighbours, long budget) {
        return neighbours < live
                && neighbours * Prices.visit(vectors.dimension()) <= (double) budget
                && (double) neighbourhood.spent() + neighbourhood.cost((int) neighbours) <= (double) budget;
    }

    private long budget(double share) {
        return Prices.allowance(scanCost(share) + (mustList ? (double) live * Costs.ROW : 0));
    }

    private double scanCost(double share) {
        return share * live * Prices.scan(vectors.dimension(), share);
    }

    /** In ascending order. */
    private int[] matching(Scores found) {
        int[] rows = found.rows().toIntArray();
        Arrays.sort(rows);
        return Arrays.copyOf(rows, matches.retain(rows, rows.length));
    }

    private void offer(Scores found, int[] matching) {
        for (int i = 0; i < found.size(); i++) {
            if (Arrays.binarySearch(matching, found.row(i)) >= 0) {
                hits.offer(found.row(i), found.value(i));
            }
        }
    }
}
