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
 * search. A query far from every row is much harder, since several clusters compete for it, so such queries get a
 * tuning of their own.
 */
final class Calibration implements Meter {
    /** Well above the 0.95 that is promised, since the sample is small. */
    private static final double RECALL = 0.985;

    private static final int QUERIES_OF_A_KIND = 192;

    /** Each query's recall is less a matter of chance when it looks for many rows, so only one in so many does. */
    private static final int DEEP_QUERY_INTERVAL = 4;

    private static final int SHALLOW_DEPTH = 10;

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

    VectorIndex index() {
        List<Query> own = queries(0);
        List<Query> between = queries(1);
        // Most of the first kind, and more than all of them if there is a gap before the second.
        float nearRadius = (float) Math.max(closestAt(0.9, own), closestAt(0.2, between) / 2);
        List<Query> all = Stream.concat(own.stream(), between.stream()).toList();
        Tuning near = tune(
                all.stream()
                        .filter(query -> query.closestFirst[0] <= nearRadius)
                        .toList(),
                Effort.LEAST);
        if (near.steps().isEmpty()) {
            return VectorIndex.NONE;
        }
        List<Query> far =
                all.stream().filter(query -> query.closestFirst[0] > nearRadius).toList();
        return new VectorIndex(
                links, nearRadius, near, tune(far, near.steps().getFirst().effort()));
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

    /** Stops at the depth for which a walk would cost as much as a scan. */
    private Tuning tune(List<Query> queries, Effort least) {
        List<Tuning.Step> steps = new ArrayList<>();
        Effort effort = least;
        while (steps.size() < Tuning.DEPTHS.size() && effort.isOnLadder()) {
            int depth = Tuning.DEPTHS.get(steps.size());
            List<Query> deepEnough = queries.stream()
                    .filter(query -> query.closestFirst.length >= depth)
                    .toList();
            Trial trial = trial(deepEnough, depth, effort);
            if (deepEnough.isEmpty() || trial.cost >= scanCost) {
                break;
            }
            if (trial.recall < RECALL) {
                effort = effort.next();
            } else {
                steps.add(new Tuning.Step(effort, (int) trial.cost));
            }
        }
        return new Tuning(List.copyOf(steps));
    }

    /** A walk that gives up is followed by a scan, so it finds everything, at the price of both. */
    private Trial trial(List<Query> queries, int depth, Effort effort) {
        double recall = 0;
        double cost = 0;
        for (Query query : queries) {
            Distances distances = new Distances(query.vector);
            Closest closest = new Closest(distances, new Hits(depth, false, this), query.visible, this);
            Scorer scorer = new Scorer(vectors, distances, query.visible);
            Walk walk = new Walk(closest, scorer, 0, effort, Walk.UNBOUNDED, Prices.allowance(scanCost));
            boolean finished = walk.through(links);
            recall += finished ? query.recall(closest.hits) : 1;
            cost += (double) walk.cost() + (finished ? 0 : scanCost);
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
