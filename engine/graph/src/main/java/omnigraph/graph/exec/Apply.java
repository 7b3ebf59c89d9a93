package omnigraph.graph.exec;

import java.util.Objects;
import omnigraph.compiler.ir.Relation.ApplyKind;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;

/** Runs a subquery for each row, and only as far as its first batch. */
final class Apply extends Sieve {
    private final Start start;
    private final Operator subquery;
    private final ApplyKind kind;
    private final int[] slots;
    private final Column[] values;

    Apply(Operator input, Layout layout, Pipeline pipeline, ApplyKind kind, int[] slots) {
        super(input, layout);
        this.start = pipeline.start(execution);
        this.subquery = pipeline.after(start);
        this.kind = kind;
        this.slots = slots;
        this.values = new Column[slots.length];
    }

    @Override
    int select(Batch batch, int[] positions) {
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            execution.work(Costs.APPLY);
            start.enter(batch, row);
            subquery.rewind();
            Batch result = subquery.next();
            if (kind == ApplyKind.SCALAR) {
                record(Objects.requireNonNull(result), row == 0);
            }
            if ((result == null) == (kind == ApplyKind.ANTI)) {
                positions[kept++] = row;
            }
        }
        return kept;
    }

    private void record(Batch result, boolean isFirst) {
        for (int i = 0; i < slots.length; i++) {
            Column value = result.slot(slots[i]);
            if (isFirst) {
                values[i] = Column.of(value.type(), 1);
            }
            values[i].addFrom(value, 0);
        }
    }

    @Override
    void annotate(Batch rows) {
        for (int i = 0; i < slots.length; i++) {
            rows.setSlot(slots[i], values[i]);
        }
    }
}
