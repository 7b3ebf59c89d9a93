package omnigraph.graph.search;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Distinct rows of one table, and the score of each. */
public record Scores(IntArrayList rows, DoubleArrayList values) {
    public static Scores none() {
        return new Scores(new IntArrayList(), new DoubleArrayList());
    }

    public int size() {
        return rows.size();
    }

    public int row(int position) {
        return rows.getInt(position);
    }

    public double value(int position) {
        return values.getDouble(position);
    }

    public void add(int row, double value) {
        rows.add(row);
        values.add(value);
    }
}
