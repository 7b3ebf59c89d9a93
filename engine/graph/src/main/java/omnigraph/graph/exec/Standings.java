package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Scores;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;

/** The order of the nodes that one arm kept: by score, then by id. It sorts only those that it is asked about. */
final class Standings {
    private final Scores scores;
    private final boolean highestFirst;
    private final TableReader reader;
    private final Execution execution;

    Standings(Scores scores, boolean highestFirst, TableReader reader, Execution execution) {
        this.scores = scores;
        this.highestFirst = highestFirst;
        this.reader = reader;
        this.execution = execution;
    }

    int size() {
        return scores.size();
    }

    Scores all() {
        return scores;
    }

    /** The first {@code count}, and those that only their ids put behind them. */
    Scores leaders(long count) {
        if (count >= size()) {
            return scores;
        }
        execution.work((long) Costs.ROW * size());
        Hits hits = new Hits((int) count, highestFirst, execution);
        for (int i = 0; i < size(); i++) {
            hits.offer(scores.row(i), scores.value(i));
        }
        return hits.finish();
    }

    Standings cutTo(int count) {
        int[] positions = new int[size()];
        Arrays.setAll(positions, i -> i);
        IntArrays.unstableSort(positions, this::compare);
        Scores first = Scores.none();
        for (int i = 0; i < count; i++) {
            first.add(scores.row(positions[i]), scores.value(positions[i]));
        }
        return new Standings(first, highestFirst, reader, execution);
    }

    /** The place, from 1, of each of these rows that has one. */
    Int2IntOpenHashMap places(IntSet rows) {
        IntArrayList found = new IntArrayList();
        for (int i = 0; i < size(); i++) {
            if (rows.contains(scores.row(i))) {
                found.add(i);
            }
        }
        int[] asked = found.toIntArray();
        IntArrays.unstableSort(asked, this::compare);
        int[] justAhead = new int[asked.length + 1];
        double[] merits = Arrays.stream(asked).mapToDouble(this::merit).toArray();
        execution.work((long) Costs.HASH * size());
        for (int i = 0; i < size(); i++) {
            justAhead[firstBehind(i, asked, merits)]++;
        }
        Int2IntOpenHashMap places = new Int2IntOpenHashMap(asked.length);
        for (int i = 0, ahead = 0; i < asked.length; i++) {
            ahead += justAhead[i];
            places.put(scores.row(asked[i]), ahead + 1);
        }
        return places;
    }

    /** Goes by the scores alone, unless one of them ties. */
    private int firstBehind(int position, int[] sorted, double[] merits) {
        double merit = merit(position);
        int first = 0;
        for (int left = merits.length; left > 1; left -= left / 2) {
            first += merits[first + left / 2 - 1] > merit ? left / 2 : 0;
        }
        first += first < merits.length && merits[first] > merit ? 1 : 0;
        if (first == merits.length || merits[first] != merit) {
            return first;
        }
        int found = IntArrays.binarySearch(sorted, first, sorted.length, position, this::compare);
        return found >= 0 ? found + 1 : -found - 1;
    }

    private double merit(int position) {
        return highestFirst ? scores.value(position) : -scores.value(position);
    }

    private int compare(int first, int second) {
        execution.work(Costs.ROW);
        int order = Double.compare(merit(second), merit(first));
        if (order != 0 || first == second) {
            return order;
        }
        execution.work(Costs.SEEK);
        return reader.key(Property.ID, scores.row(first)).compareTo(reader.key(Property.ID, scores.row(second)));
    }
}
