package omnigraph.graph.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Meter;
import omnigraph.storage.column.VectorColumn;

/**
 * Measures how hard a new graph is to search, since no one setting suits all data. It makes up queries, and raises the
 * effort until walks find what scans do.
 *
 * <p>Half of the queries are the file's own vectors, and half lie between two of them; those rows are hidden from the
 * search. A query is the harder the further it is from its closest row, since more clusters compete for it. So
 * there is a tuning for each of a few bands of that distance.
 */
final class Calibration implements Meter {
    /** Well above the 0.95 that is promised, since the sample is small. */
    private static final double RECALL = 0.98;

    /** In the outer bands the sample is smaller, and less like real queries. */
    private static final double OUTER_RECALL = 0.99;

    private static final int QUERIES_OF_A_KIND = 192;

    /** Each query's recall is less a matter of chance when it looks for many rows, so only one in so many does. */
    private static final int DEEP_QUERY_INTERVAL = 4;

    private static final int SHALLOW_DEPTH = 10;

    /** Where the bands meet, outermost first: so many of the file's own vectors have another as close. */
    private static final double[] BAND_QUANTILES = {0.98, 0.8};

    private static final int FEWEST_IN_BAND = 32;

    private final VectorColumn vectors;
    private final int[] shuffled;
    private final int[] ascending;
    private final Links links;
    private final Runnable checkWanted;
    private final double scanCost;

    @SuppressWarnings("ArrayRecordComponent")
    private record Query(float[] vector, IntPredicate visible, double[] closestFirst) {
        double recall(Hits hits) {
            double bar = closestFirst[hits.wanted() - 1];
            long found = hits.finish()
                    .values()
                    .doubleStream()
                    .filter(distance -> distance <= bar)
                    .count();
            return Math.min(1, (double) found / hits.wanted());
        }
    }

    private record Trial(double recall, double cost) {}

    /** {@code shuffled} are the rows of the graph, in the order of their insertion. They outnumber the greatest depth. */
    Calibration(VectorColumn vectors, int[] shuffled, Links links, Runnable checkWanted) {
        this.vectors = vectors;
        this.shuffled = shuffled;
        this.ascending = Arrays.stream(shuffled).sorted().toArray();
        this.links = links;
        this.checkWanted = checkWanted;
        this.scanCost = (double) shuffled.length * Prices.scan(vectors.dimension());
    }

    /** By ascending radius. */
    List<Tuning> tunings() {
        List<Query> own = queries(0);
        List<Query> between = queries(1);
        List<Query> left = Stream.concat(own.stream(), between.stream()).toList();
        List<Tuning> tunings = new ArrayList<>();
        float radius = Float.POSITIVE_INFINITY;
        for (double quantile : BAND_QUANTILES) {
            // If there is a gap between the two kinds, the bands meet in it.
            float inner = (float) Math.max(closestAt(quantile, own), closestAt(0.2, between) / 2);
            List<Query> band =
                    left.stream().filter(query -> query.closestFirst[0] > inner).toList();
            if (band.size() >= FEWEST_IN_BAND || tunings.isEmpty()) {
                tunings.addFirst(tune(band, OUTER_RECALL, radius, tunings));
                left = left.stream()
                        .filter(query -> query.closestFirst[0] <= inner)
                        .toList();
                radius = inner;
            }
        }
        tunings.addFirst(tune(left, RECALL, radius, tunings));
        return List.copyOf(tunings);
    }

    /** Each is the mean of a row and the one so many places after it. Early rows are better linked, so they come from all over. */
    private List<Query> queries(int apart) {
        return IntStream.range(0, QUERIES_OF_A_KIND)
                .mapToObj(i -> {
                    int place = i * (shuffled.length / QUERIES_OF_A_KIND);
                    int depth = i % DEEP_QUERY_INTERVAL == 0 ? Tuning.DEPTHS.getLast() : SHALLOW_DEPTH;
                    return query(shuffled[place], shuffled[place + apart], depth);
                })
                .toList();
    }

    private Query query(int first, int second, int depth) {
        float[] vector = new float[vectors.dimension()];
        float[] other = new float[vector.length];
        vectors.read(first, vector);
        vectors.read(second, other);
        for (int i = 0; i < vector.length; i++) {
            vector[i] = vector[i] / 2 + other[i] / 2;
        }
        IntPredicate visible = row -> row != first && row != second;
        Closest closest = new Closest(new Distances(vector), new Hits(depth, false, this), visible, this);
        for (int from = 0; from < ascending.length; from += Vectors.BATCH_ROWS) {
            int[] rows = Arrays.copyOfRange(ascending, from, Math.min(ascending.length, from + Vectors.BATCH_ROWS));
            closest.scan(vectors, rows, rows, rows.length);
        }
        return new Query(
                vector,
                visible,
                closest.hits
                        .finish()
                        .values()
                        .doubleStream()
                        .sorted()
                        .limit(depth)
                        .toArray());
    }

    private static double closestAt(double quantile, List<Query> queries) {
        double[] closest = queries.stream()
                .mapToDouble(query -> query.closestFirst[0])
                .sorted()
                .toArray();
        return closest[(int) (quantile * closest.length)];
    }

    /**
     * Stops at the depth for which a walk would cost as much as a scan. A walk that finds nothing within {@code radius}
     * is done again by a tuning {@code beyond}, so more effort can be the cheaper.
     */
    private Tuning tune(List<Query> queries, double recall, float radius, List<Tuning> beyond) {
        List<Tuning.Step> steps = new ArrayList<>();
        Effort effort = Effort.LEAST;
        for (int depth : Tuning.DEPTHS) {
            List<Query> deepEnough = queries.stream()
                    .filter(query -> query.closestFirst.length >= depth)
                    .toList();
            double retryCost = beyond.isEmpty()
                    ? scanCost
                    : Math.min(scanCost, beyond.getFirst().cost(depth));
            Tuning.Step best = null;
            for (; effort.isOnLadder() && !deepEnough.isEmpty(); effort = effort.next()) {
                Trial trial = trial(deepEnough, depth, effort, radius, retryCost);
                if (trial.cost >= (best == null ? scanCost : best.cost())) {
                    break;
                }
                if (trial.recall >= recall) {
                    best = new Tuning.Step(effort, (int) trial.cost);
                }
            }
            if (best == null) {
                break;
            }
            steps.add(best);
            effort = best.effort().eased();
        }
        return new Tuning(radius, List.copyOf(steps));
    }

    /** A walk that gives up is followed by a scan, so it finds everything, at the price of both. */
    private Trial trial(List<Query> queries, int depth, Effort effort, float radius, double retryCost) {
        double recall = 0;
        double cost = 0;
        for (Query query : queries) {
            Distances distances = new Distances(query.vector);
            Closest closest = new Closest(distances, new Hits(depth, false, this), query.visible, this);
            Scorer scorer = new Scorer(vectors, distances, query.visible);
            Walk walk = new Walk(closest, scorer, 0, effort, Walk.UNBOUNDED, Prices.allowance(scanCost));
            boolean finished = walk.through(links, RowLists.NONE);
            boolean isLost = walk.least() > radius;
            recall += finished && !isLost ? query.recall(closest.hits) : 1;
            cost += (double) walk.cost() + (!finished ? scanCost : isLost ? retryCost : 0);
        }
        return new Trial(recall / queries.size(), cost / queries.size());
    }

    @Override
    public Blocking blocking() {
        return Blocking.ALLOWED;
    }

    @Override
    public void work(long units) {
        checkWanted();
    }

    @Override
    public void allocate(long bytes) {}

    @Override
    public void checkWanted() {
        checkWanted.run();
    }
}
