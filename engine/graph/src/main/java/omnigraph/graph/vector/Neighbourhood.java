package omnigraph.graph.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.graph.search.Scores;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/** Finds the live rows around a query, whatever the filter: by a walk in each file where that pays, and a scan of the rest. */
final class Neighbourhood {
    /** Until the hits are known, a walk keeps to so many times the rows that its file is expected to give. */
    private static final int WIDTH_FACTOR = 3;

    private final Vectors vectors;
    private final Table table;
    private final List<Part> parts = new ArrayList<>();
    private final int scanPrice;
    private long spent;

    private record Part(FileRows file, VectorIndex index) {}

    private record Walked(Part part, Walk walk) {}

    Neighbourhood(Vectors vectors) {
        this.vectors = vectors;
        this.table = vectors.table();
        this.scanPrice = Prices.scan(vectors.dimension());
    }

    /** What all its searches have cost so far. */
    long spent() {
        return spent;
    }

    /** About what it costs to find so many. */
    double cost(int wanted) {
        double cost = (double) overlayCost();
        for (Part part : parts()) {
            cost += Math.min((double) scanCost(part), part.index.near().cost(depth(part, wanted)));
        }
        return cost;
    }

    /** Nearly all of the closest so many, or null if that would take what it has spent past {@code budget}. */
    @Nullable
    Scores find(Distances distances, int wanted, long budget) {
        Closest closest = Closest.ofDistinct(distances, wanted, table::isLive, vectors.meter());
        List<Part> walkable = new ArrayList<>();
        for (Part part : parts()) {
            if (effort(part, part.index.near(), wanted) != null) {
                walkable.add(part);
            } else if (!scan(part, closest, budget)) {
                return null;
            }
        }
        spent += overlayCost();
        vectors.scan(table.overlayStart(), table.rowLimit(), closest);

        List<Walked> walks = new ArrayList<>();
        for (Part part : walkable) {
            boolean isLast = walks.size() == walkable.size() - 1;
            int width = isLast ? Walk.UNBOUNDED : (int) Math.ceil(WIDTH_FACTOR * depth(part, wanted));
            Walk walk = walk(part, part.index.near(), closest, width, budget);
            if (walk == null) {
                return null;
            }
            walks.add(new Walked(part, walk));
        }
        for (Walked walked : walks) {
            if (!finish(walked.part, walked.walk, closest, budget)) {
                return null;
            }
        }
        return closest.hits.isFull() ? closest.hits.finish() : null;
    }

    /** Not fetched for a search that never comes to ask. */
    private List<Part> parts() {
        if (parts.isEmpty()) {
            table.fileRows().forEach(file -> parts.add(new Part(file, vectors.index(file))));
        }
        return parts;
    }

    /** Searches a file again if its walk was too narrow, or if the query is far from it and yet it may hold a hit. */
    private boolean finish(Part part, Walk first, Closest closest, long budget) {
        double distance = Math.min(first.least(), closest.hits.bar());
        if (distance <= part.index.near().radius() && !first.fellShort()) {
            return true;
        }
        Tuning tuning = part.index.tuningAt(distance);
        return effort(part, tuning, closest.hits.wanted()) == null
                ? scan(part, closest, budget)
                : walk(part, tuning, closest, Walk.UNBOUNDED, budget) != null;
    }

    private @Nullable Walk walk(Part part, Tuning tuning, Closest closest, int width, long budget) {
        Effort effort = Objects.requireNonNull(effort(part, tuning, closest.hits.wanted()));
        Scorer scorer = new Scorer(vectors.column(part.file), closest.distances, Scorer.ALL);
        Walk walk = new Walk(closest, scorer, part.file.firstRow(), effort, width, budget - spent);
        boolean finished = walk.through(part.index.links(), part.index.twins());
        spent += walk.cost();
        return finished ? walk : null;
    }

    private boolean scan(Part part, Closest closest, long budget) {
        spent += scanCost(part);
        if (spent <= budget) {
            vectors.scan(part.file.firstRow(), part.file.firstRow() + part.file.rows(), closest);
        }
        return spent <= budget;
    }

    /** Null if the file is better scanned. */
    private @Nullable Effort effort(Part part, Tuning tuning, int wanted) {
        double depth = depth(part, wanted);
        return tuning.cost(depth) < scanCost(part) ? tuning.effort(depth) : null;
    }

    /** How many of a file's rows, dead ones included, are expected to lie as close as those wanted. */
    private double depth(Part part, int wanted) {
        return (double) wanted * part.file.rows() / table.liveRows();
    }

    private long scanCost(Part part) {
        return (long) part.file.rows() * scanPrice;
    }

    private long overlayCost() {
        return (long) (table.rowLimit() - table.overlayStart()) * scanPrice;
    }
}
