package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.ValueOrder;
import omnigraph.graph.table.RangeCursor;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import omnigraph.planner.Operation.Bound;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;

/** Matches the rows that a sorted index holds within some bounds, and perhaps others. */
final class RangeFinder extends KeyedFinder {
    private final Execution execution;
    private final List<Bound> bounds;
    private final RangeCursor cursor;
    private int row;

    RangeFinder(Execution execution, TableReader reader, Property column, List<Bound> bounds, Evaluator[] values) {
        super(values);
        this.execution = execution;
        this.bounds = bounds;
        this.cursor = new RangeCursor(reader, column, this::isBelow, this::isAbove);
    }

    @Override
    boolean search(int inputRow, int wanted, IntArrayList out) {
        row = inputRow;
        cursor.rewind();
        return findMore(wanted, out);
    }

    @Override
    public boolean findMore(int wanted, IntArrayList out) {
        execution.work(Costs.RANGE);
        return cursor.next(wanted, out);
    }

    private boolean isBelow(Column values, int at) {
        for (int i = 0; i < bounds.size(); i++) {
            boolean below = switch (bounds.get(i).operator()) {
                case EQUAL, GREATER_OR_EQUAL -> compare(values, at, i) < 0;
                case GREATER -> compare(values, at, i) <= 0;
                case NOT_EQUAL, LESS, LESS_OR_EQUAL -> false;
            };
            if (below) {
                return true;
            }
        }
        return false;
    }

    private boolean isAbove(Column values, int at) {
        for (int i = 0; i < bounds.size(); i++) {
            boolean above = switch (bounds.get(i).operator()) {
                case EQUAL, LESS_OR_EQUAL -> compare(values, at, i) > 0;
                case LESS -> compare(values, at, i) >= 0;
                case NOT_EQUAL, GREATER, GREATER_OR_EQUAL -> false;
            };
            if (above) {
                return true;
            }
        }
        return false;
    }

    private int compare(Column values, int at, int bound) {
        View limit = keys[bound];
        return bounds.get(bound).prefix()
                ? ValueOrder.compareStart((TextColumn) values, at, limit.text(), limit.at(row))
                : ValueOrder.of(values.type(), limit.column().type())
                        .compare(values, at, limit.column(), limit.at(row));
    }
}
