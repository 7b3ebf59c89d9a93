package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import omnigraph.planner.Costs;
import org.jspecify.annotations.Nullable;

/** Repeats each input row once for every entity that a {@link Finder} matches with it. */
final class FanOut extends Operator {
    static final int NO_VARIABLE = -1;

    /** Batches start small, so that a limit or a test of existence wastes little. */
    private static final int FIRST_TARGET = 16;
    /** Below a full batch, so that the matches of the last row usually fit too. */
    private static final int MAX_TARGET = Batch.MAX_ROWS * 3 / 4;

    private final Operator input;
    private final Finder finder;
    private final Batch out;
    private final int variable;
    private final IntArrayList found = new IntArrayList(0);
    private int edgeVariable = NO_VARIABLE;
    private @Nullable IntArrayList edges;
    /** The input row of each output row. */
    private int[] parents = IntArrays.EMPTY_ARRAY;

    private @Nullable Batch batch;
    private int row;
    private boolean rowHasMore;
    private int given;
    private int target = FIRST_TARGET;

    FanOut(Operator input, Layout layout, int variable, Finder finder) {
        super(input.execution);
        this.input = input;
        this.finder = finder;
        this.variable = variable;
        this.out = new Batch(layout);
    }

    /** Also binds a second variable, from a list that the finder keeps in step with its matches. */
    FanOut withEdges(int secondVariable, IntArrayList list) {
        edgeVariable = secondVariable;
        edges = list;
        return this;
    }

    @Override
    @Nullable
    Batch next() {
        if (batch != null && given < found.size()) {
            // Only the last row's matches can have overflowed a batch.
            Arrays.fill(parents, row);
            return give(batch);
        }
        do {
            if (batch == null || (!rowHasMore && row + 1 >= batch.size())) {
                batch = input.next();
                if (batch == null) {
                    return null;
                }
                finder.prepare(batch);
                row = -1;
            }
            fill(batch);
        } while (found.isEmpty());
        return give(batch);
    }

    private void fill(Batch from) {
        given = 0;
        found.clear();
        if (edges != null) {
            edges.clear();
        }
        while (found.size() < target && (rowHasMore || row + 1 < from.size())) {
            int before = found.size();
            int wanted = target - before;
            rowHasMore = rowHasMore ? finder.findMore(wanted, found) : finder.find(from, ++row, wanted, found);
            int end = Math.min(found.size(), Batch.MAX_ROWS);
            parents = IntArrays.grow(parents, end);
            Arrays.fill(parents, before, end, row);
            execution.work((long) Costs.ROW * (1 + found.size() - before));
        }
        target = Math.min(4 * target, MAX_TARGET);
        hold(finder.bytes() + (long) Integer.BYTES * found.elements().length * (edges == null ? 1 : 2));
    }

    private Batch give(Batch from) {
        int count = Math.min(found.size() - given, Batch.MAX_ROWS);
        out.take(from, parents, count);
        if (variable != NO_VARIABLE) {
            out.setEntities(variable, moveToFront(found, count));
        }
        if (edges != null) {
            out.setEntities(edgeVariable, moveToFront(edges, count));
        }
        given += count;
        return out;
    }

    private int[] moveToFront(IntArrayList list, int count) {
        if (given > 0) {
            System.arraycopy(list.elements(), given, list.elements(), 0, count);
        }
        return list.elements();
    }

    @Override
    void rewind() {
        input.rewind();
        batch = null;
        rowHasMore = false;
        target = FIRST_TARGET;
    }
}
