package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import omnigraph.planner.Costs;
import org.jspecify.annotations.Nullable;

/**
 * Merges the rows that bind one variable to the same node. Merging only saves work, so rather than strain the memory
 * budget it hands on what it has and starts again.
 */
final class Collapse extends Operator {
    /** It may take one part in so many of the budget that is free when it starts. */
    private static final int BUDGET_SHARE = 3;

    private final Operator input;
    private final int variable;
    private final Batch out;
    private IntArrayList nodes = new IntArrayList(0);
    private LongArrayList weights = new LongArrayList(0);
    private int given;

    Collapse(Operator input, Layout layout, int variable) {
        super(input.execution);
        this.input = input;
        this.variable = variable;
        this.out = new Batch(layout);
    }

    @Override
    @Nullable
    Batch next() {
        if (given == nodes.size()) {
            merge();
        }
        int end = Math.min(nodes.size(), given + Batch.MAX_ROWS);
        if (end == given) {
            return null;
        }
        out.setEntities(variable, Arrays.copyOfRange(nodes.elements(), given, end));
        out.resize(end - given);
        weights.getElements(given, out.reserveWeights(), 0, end - given);
        given = end;
        return out;
    }

    private void merge() {
        nodes = new IntArrayList(0);
        weights = new LongArrayList(0);
        given = 0;
        hold(0);
        long allowance = execution.freeMemoryBytes() / BUDGET_SHARE;
        LongNumbering numbers = new LongNumbering();
        for (Batch batch = input.next(); batch != null; batch = input.next()) {
            execution.work((long) Costs.ROW * batch.size());
            int[] rows = batch.entities(variable);
            for (int i = 0; i < batch.size(); i++) {
                int number = numbers.number(rows[i], true);
                if (number == nodes.size()) {
                    nodes.add(rows[i]);
                    weights.add(0);
                }
                long[] sums = weights.elements();
                sums[number] = Counts.add(sums[number], batch.weight(i));
            }
            hold(listBytes() + numbers.bytes());
            if (listBytes() + numbers.bytes() > allowance) {
                break;
            }
        }
        hold(listBytes());
    }

    private long listBytes() {
        return (long) (Integer.BYTES + Long.BYTES) * nodes.elements().length;
    }

    @Override
    void rewind() {
        given = nodes.size();
        input.rewind();
    }
}
