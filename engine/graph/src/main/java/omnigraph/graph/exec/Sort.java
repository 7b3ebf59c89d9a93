package omnigraph.graph.exec;

import java.util.List;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.graph.index.ValueOrder;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Gives the first rows in order. It keeps row numbers rather than values. Under a limit it now and then drops all but
 * the best rows so far, and from then on turns away any row whose first key is worse than that of the last of them.
 */
final class Sort extends Operator {
    private static final int SLACK_ROWS = 64;

    private final Operator input;
    private final Layout layout;
    private final long limit;
    private final SortKey firstKey;
    private final Evaluator firstValues;
    private final RowSorter sorter;
    private final Selection admitted = new Selection();
    private final Batch out;

    private Batch rows;
    private @Nullable Column cutoff;
    private int @Nullable [] order;
    private int given;

    Sort(Operator input, Layout layout, List<SortKey> keys, Evaluator[] values, long limit) {
        super(input.execution);
        this.input = input;
        this.layout = layout;
        this.limit = limit;
        firstKey = keys.getFirst();
        firstValues = values[0];
        rows = new Batch(layout);
        out = new Batch(layout);
        sorter = new RowSorter(execution, keys, values, out, bytes -> hold(rows.bytes() + bytes));
    }

    @Override
    @Nullable
    Batch next() {
        if (order == null) {
            for (Batch batch = input.next(); batch != null; batch = input.next()) {
                add(batch);
            }
            order = sorter.order(rows, limit);
        }
        int from = given;
        given = (int) Math.min(Math.min(rows.size(), limit), from + Batch.MAX_ROWS);
        out.clear();
        if (from == given) {
            return null;
        }
        out.append(rows, order, from, given);
        return out;
    }

    private void add(Batch batch) {
        execution.work((long) Costs.ROW * batch.size());
        if (cutoff == null) {
            rows.append(batch, Batch.IN_ORDER, 0, batch.size());
        } else {
            int[] positions = admitted.reserve(batch.size());
            rows.append(batch, positions, 0, admit(firstValues.evaluate(batch), batch.size(), cutoff, positions));
        }
        hold(rows.bytes());
        if ((rows.size() - SLACK_ROWS) / 2 >= limit) {
            prune((int) limit);
        }
    }

    private int admit(View values, int count, Column worst, int[] positions) {
        ValueOrder valueOrder = ValueOrder.of(worst.type(), worst.type());
        int direction = firstKey.descending() ? -1 : 1;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (direction * valueOrder.compareNullable(values.column(), values.at(i), worst, 0) <= 0) {
                positions[kept++] = i;
            }
        }
        return kept;
    }

    private void prune(int count) {
        int[] best = sorter.order(rows, count);
        out.clear();
        out.append(rows, best, count - 1, count);
        cutoff = Column.of(firstKey.value().type(), 1);
        firstValues.evaluate(out).appendTo(cutoff, 0, 1);
        Batch kept = new Batch(layout);
        kept.append(rows, best, 0, count);
        rows = kept;
    }

    @Override
    void rewind() {
        rows.clear();
        cutoff = null;
        order = null;
        given = 0;
        input.rewind();
    }
}
