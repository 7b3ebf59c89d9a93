package omnigraph.graph.result;

import omnigraph.storage.column.Column;

/** Some rows of a result, at least one. Valid until the next batch is pulled. */
public final class RowBatch {
    final ResultShape shape;
    private final Column[] columns;

    /** Takes over the array. */
    public RowBatch(ResultShape shape, Column[] columns) {
        this.shape = shape;
        this.columns = columns;
    }

    public int size() {
        return columns[0].size();
    }

    /** Counts through the result's columns with each node replaced by its fields. */
    public Column column(int index) {
        return columns[index];
    }
}
