package omnigraph.graph.exec;

import java.util.List;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.result.ResultShape;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** The end of a read: copies the returned values out of the rows that the plan found. */
final class Projection implements Rows.Source {
    /** A batch ends with the row that brings its text, lists and vectors to this size. */
    private static final long BATCH_BYTES = 1 << 20;

    private static final int BYTES_PER_UNIT = 8;
    private static final View[] NO_VIEWS = {};

    private final Operator input;
    private final Execution execution;
    private final ResultShape shape;
    private final Evaluator[] evaluators;
    private final List<ValueType> types;
    private Column @Nullable [] columns;

    private View[] views = NO_VIEWS;
    private int size;
    private int given;

    Projection(Operator input, ResultShape shape, Evaluator[] evaluators, List<ValueType> types) {
        this.input = input;
        this.execution = input.execution;
        this.shape = shape;
        this.evaluators = evaluators;
        this.types = types;
    }

    @Override
    public boolean isApproximate() {
        return execution.isApproximate();
    }

    @Override
    public long memoryBytes() {
        return execution.memoryBytes();
    }

    @Override
    public @Nullable RowBatch next() {
        execution.resume();
        if (given == size) {
            Batch batch = input.next();
            if (batch == null) {
                return null;
            }
            views = Evaluator.evaluateAll(evaluators, batch);
            size = batch.size();
            given = 0;
        }
        int from = given;
        long bytes = 0;
        while (given < size && bytes < BATCH_BYTES) {
            bytes += bytesOfRow(given++);
        }
        execution.work((long) Costs.OUTPUT * views.length * (given - from) + bytes / BYTES_PER_UNIT);
        RowBatch rows = new RowBatch(shape, copy(from, given));
        execution.pause();
        return rows;
    }

    private long bytesOfRow(int row) {
        long bytes = 0;
        for (View view : views) {
            bytes += RowBatch.variableBytes(view.column(), view.at(row));
        }
        return bytes;
    }

    private Column[] copy(int from, int to) {
        if (columns == null) {
            columns = new Column[views.length];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = Column.of(types.get(i), to - from);
            }
        }
        for (int i = 0; i < columns.length; i++) {
            columns[i].clear();
            views[i].appendTo(columns[i], from, to);
        }
        return columns;
    }
}
