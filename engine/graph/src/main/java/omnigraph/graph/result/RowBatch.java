package omnigraph.graph.result;

import omnigraph.storage.column.Column;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;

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

    /** About what a text, list or vector adds to a batch. A null vector counts, since Arrow gives it room. */
    public static long variableBytes(Column column, int row) {
        if (column instanceof TextColumn text) {
            return (long) text.end(row) - text.start(row);
        }
        if (column instanceof VectorColumn vectors) {
            return (long) Float.BYTES * vectors.dimension();
        }
        return column instanceof ObjectColumn ? ObjectColumn.bytesOf(column.get(row)) : 0;
    }
}
