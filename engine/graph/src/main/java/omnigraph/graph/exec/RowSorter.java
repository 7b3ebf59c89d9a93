package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.graph.index.ValueOrder;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;

/**
 * Sorts by one key at a time. A later key is read only for the rows that are still tied, so the ids that end every
 * order cost little time or memory.
 */
final class RowSorter {
    /** The order, the tied rows, their ranks, and at worst a run for every two rows. */
    private static final int BYTES_PER_ROW = 4 * Integer.BYTES;

    private final Execution execution;
    private final List<SortKey> keys;
    private final Evaluator[] evaluators;
    private final Batch scratch;
    private final LongConsumer hold;

    /** {@code hold} is told how much memory the sort needs, before most of it is taken. */
    RowSorter(Execution execution, List<SortKey> keys, Evaluator[] evaluators, Batch scratch, LongConsumer hold) {
        this.execution = execution;
        this.keys = keys;
        this.evaluators = evaluators;
        this.scratch = scratch;
        this.hold = hold;
    }

    /** The positions of the rows, of which the first {@code limit} are in order. */
    int[] order(Batch rows, long limit) {
        hold.accept((long) BYTES_PER_ROW * rows.size());
        int[] order = identity(rows.size());
        // Each run of tied rows, as its start and end in the order.
        IntArrayList runs = rows.size() > 1 ? IntArrayList.of(0, rows.size()) : IntArrayList.of();
        for (int key = 0; key < keys.size() && !runs.isEmpty(); key++) {
            runs = refine(rows, order, runs, key, limit);
        }
        hold.accept((long) Integer.BYTES * rows.size());
        return order;
    }

    private IntArrayList refine(Batch rows, int[] order, IntArrayList runs, int key, long limit) {
        IntArrayList tied = new IntArrayList();
        for (int run = 0; run < runs.size(); run += 2) {
            tied.addElements(tied.size(), order, runs.getInt(run), runs.getInt(run + 1) - runs.getInt(run));
        }
        IntComparator comparator = comparator(read(rows, tied, key), keys.get(key));
        int[] ranks = identity(tied.size());
        IntArrayList stillTied = new IntArrayList();
        for (int run = 0, from = 0; run < runs.size(); run += 2) {
            int shift = runs.getInt(run) - from;
            int to = runs.getInt(run + 1) - shift;
            IntArrays.quickSort(ranks, from, to, comparator);
            for (int start = from, i = from; i < to; i++) {
                order[shift + i] = tied.getInt(ranks[i]);
                if (i + 1 == to || comparator.compare(ranks[i], ranks[i + 1]) != 0) {
                    if (i > start && shift + start < limit) {
                        stillTied.add(shift + start);
                        stillTied.add(shift + i + 1);
                    }
                    start = i + 1;
                }
            }
            from = to;
        }
        return stillTied;
    }

    private Column read(Batch rows, IntArrayList positions, int key) {
        Column values = Column.of(keys.get(key).value().type(), Math.min(positions.size(), Batch.MAX_ROWS));
        for (int from = 0; from < positions.size(); from += Batch.MAX_ROWS) {
            scratch.clear();
            scratch.append(rows, positions.elements(), from, Math.min(positions.size(), from + Batch.MAX_ROWS));
            execution.work((long) Costs.ROW * scratch.size());
            evaluators[key].evaluate(scratch).appendTo(values, 0, scratch.size());
            hold.accept((long) BYTES_PER_ROW * rows.size() + values.bytes());
        }
        return values;
    }

    private IntComparator comparator(Column values, SortKey key) {
        ValueOrder order = ValueOrder.of(values.type(), values.type());
        int direction = key.descending() ? -1 : 1;
        return (first, second) -> {
            execution.work(Costs.ROW);
            return direction * order.compareNullable(values, first, values, second);
        };
    }

    private static int[] identity(int size) {
        int[] positions = new int[size];
        Arrays.setAll(positions, i -> i);
        return positions;
    }
}
