package omnigraph.graph.exec;

import org.jspecify.annotations.Nullable;

/** Gives the one row that enters a plan: an empty one, or a subquery's outer row. */
final class Start extends Operator {
    private final Batch row;
    private boolean given;

    Start(Execution execution, Layout outer) {
        super(execution);
        row = new Batch(outer);
        row.resize(1);
    }

    void enter(Batch outer, int index) {
        row.clear();
        row.append(outer, Batch.IN_ORDER, index, index + 1);
    }

    /** Gives these rows instead of one. The plan must read no other variable. */
    void enter(int variable, int[] rows) {
        row.setEntities(variable, rows);
        row.resize(rows.length);
    }

    @Override
    @Nullable
    Batch next() {
        boolean first = !given;
        given = true;
        return first ? row : null;
    }

    @Override
    void rewind() {
        given = false;
    }
}
