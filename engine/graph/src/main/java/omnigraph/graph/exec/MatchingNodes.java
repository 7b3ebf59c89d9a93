package omnigraph.graph.exec;

import java.util.Arrays;
import omnigraph.graph.search.Matches;
import omnigraph.graph.table.Table;
import omnigraph.planner.Choice;
import omnigraph.planner.Costs;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tells which nodes a match has a row for. It tests those that it is asked about, and spends as much again on listing
 * them all; once the list is complete, it answers from that. So it costs about twice the better of the two.
 */
final class MatchingNodes implements Matches {
    /** Listing is not begun while it is expected to cost so many times the budget. */
    private static final int HOPELESS = 4;

    private static final int ROWS_PER_SPARSE_MATCH = 512;
    private static final long[] NO_BITS = {};

    private final Execution execution;
    private final Table table;
    private final int variable;
    private final @Nullable Plans plans;
    private final RoaringBitmap listed = new RoaringBitmap();

    private long[] many = NO_BITS;
    private @Nullable Operator lister;
    private @Nullable Tester tester;
    private boolean isListed;
    private long listingWork;
    private long testingWork;
    private long tested;
    private long passed;
    private long heldBytes;

    private record Plans(Pipeline test, Pipeline list, double listCost, double listRows) {}

    private record Tester(Start start, Operator last) {}

    private MatchingNodes(Execution execution, Choice choice, @Nullable Plans plans) {
        this.execution = execution;
        this.table = execution.reader(choice.variable().types().getFirst()).table();
        this.variable = choice.variable().id();
        this.plans = plans;
    }

    static Recipe<MatchingNodes> compile(Choice choice) {
        Choice.Restricted restriction = choice.restriction();
        Plans plans = restriction == null
                ? null
                : new Plans(
                        new Pipeline(restriction.test()),
                        new Pipeline(restriction.list()),
                        restriction.list().cost(),
                        restriction.list().rows());
        return execution -> new MatchingNodes(execution, choice, plans);
    }

    @Override
    public boolean isEverything() {
        return plans == null;
    }

    @Override
    public int retain(int[] rows, int count) {
        execution.work((long) (isListed ? Costs.HASH : Costs.ROW) * count);
        int live = 0;
        for (int i = 0; i < count; i++) {
            if (isListed ? listed.contains(rows[i]) : table.isLive(rows[i])) {
                rows[live++] = rows[i];
            }
        }
        if (plans == null || isListed) {
            return live;
        }
        long before = execution.workDone();
        int kept = test(plans, rows, live);
        testingWork += execution.workDone() - before;
        tested += live;
        passed += kept;
        var _ = list(testingWork);
        return kept;
    }

    @Override
    public @Nullable RoaringBitmap list(long budget) {
        if (!isListed && plans == null) {
            listed.or(table.live());
            isListed = true;
        } else if (!isListed && plans != null && listCost(plans) / HOPELESS <= (double) budget) {
            lister = lister == null ? plans.list.open(execution) : lister;
            listMore(lister, budget);
        }
        return isListed ? listed : null;
    }

    /** The planner saw no parameters. If tests show that fewer rows match than it guessed, an index lists them for less. */
    private double listCost(Plans restricted) {
        double matching = table.liveRows() * (passed + 1.0) / (tested + 1.0);
        return matching < restricted.listRows
                ? restricted.listCost * matching / restricted.listRows
                : restricted.listCost;
    }

    private void listMore(Operator nodes, long budget) {
        while (!isListed && listingWork < budget) {
            long before = execution.workDone();
            Batch batch = nodes.next();
            if (batch == null) {
                isListed = true;
                listed.or(BitSetUtil.bitmapOf(many));
                many = NO_BITS;
            } else {
                execution.work((long) Costs.ROW * batch.size());
                add(batch.entities(variable), batch.size());
            }
            listingWork += execution.workDone() - before;
        }
        long bytes = listed.getLongSizeInBytes() + (long) Long.BYTES * many.length;
        execution.allocate(bytes - heldBytes);
        heldBytes = bytes;
    }

    /** Rows come in any order, and adding each to the middle of a compressed bitmap is slow once it has many. */
    private void add(int[] rows, int count) {
        if (many.length == 0) {
            if (listed.getCardinality() + count < table.rowLimit() / ROWS_PER_SPARSE_MATCH) {
                listed.addN(rows, 0, count);
                return;
            }
            many = new long[Math.ceilDiv(table.rowLimit(), Long.SIZE)];
        }
        for (int i = 0; i < count; i++) {
            many[rows[i] / Long.SIZE] |= 1L << rows[i];
        }
    }

    private int test(Plans restricted, int[] rows, int count) {
        if (tester == null) {
            Start start = restricted.test.start(execution);
            tester = new Tester(start, restricted.test.after(start));
        }
        int kept = 0;
        for (int from = 0; from < count; from += Batch.MAX_ROWS) {
            tester.start.enter(variable, Arrays.copyOfRange(rows, from, Math.min(count, from + Batch.MAX_ROWS)));
            tester.last.rewind();
            for (Batch batch = tester.last.next(); batch != null; batch = tester.last.next()) {
                System.arraycopy(batch.entities(variable), 0, rows, kept, batch.size());
                kept += batch.size();
            }
        }
        return kept;
    }
}
