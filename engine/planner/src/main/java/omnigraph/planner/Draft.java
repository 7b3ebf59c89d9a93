package omnigraph.planner;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import omnigraph.compiler.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * The first stages of a plan. Immutable, so rival drafts share what they have in common.
 *
 * @param settled the clauses of the current match that already hold, by position. Never changed
 */
record Draft(@Nullable Link last, Bindings bound, BitSet settled, double rows, double cost) {
    /** Keeps products of estimates finite, so that the next step can still be chosen by its cost. */
    private static final double MAX_ROWS = 1e18;

    private static final double MIN_ROWS = 1e-9;

    record Link(@Nullable Link previous, Operation operation, double rows, double cost) {}

    static Draft start(Bindings outer) {
        return new Draft(null, outer, new BitSet(), 1, 0);
    }

    Draft then(Operation operation, double rowsOut, double work) {
        double newRows = Math.clamp(rowsOut, MIN_ROWS, MAX_ROWS);
        double newCost = cost + work;
        Link link = new Link(last, operation, newRows, newCost);
        return new Draft(link, bound.plus(operation.binds()), settled, newRows, newCost);
    }

    /** For an operation that turns each row into {@code factor} rows, at a price for each row in and each row out. */
    Draft thenEach(Operation operation, double factor, double perInput, double perOutput) {
        return then(operation, rows * factor, rows * (perInput + factor * perOutput));
    }

    Draft settling(int clause) {
        BitSet more = (BitSet) settled.clone();
        more.set(clause);
        return new Draft(last, bound, more, rows, cost);
    }

    Draft unsettled() {
        return new Draft(last, bound, new BitSet(), rows, cost);
    }

    /** Counts as bound what the plan has dealt with and nothing will read. */
    Draft skipping(Bindings unread) {
        return new Draft(last, bound.plus(unread), settled, rows, cost);
    }

    /** A pipeline stops when no more rows are wanted, so only a share of its work is done. */
    Draft stoppedAfter(double wanted) {
        return new Draft(last, bound, settled, rows, cost * Math.min(1, wanted / rows));
    }

    /** Whether several rows may have reached the same node by different paths. */
    boolean hasExpandedTo(Variable node) {
        for (Link link = last; link != null; link = link.previous()) {
            if (link.operation() instanceof Operation.Expand(var path)
                    && path.to().equals(node)) {
                return true;
            }
        }
        return false;
    }

    /** Orders drafts that bind the same variables. Each row will cost something later. */
    double promise() {
        return cost + rows * Costs.ROW;
    }

    Plan finish(Bindings gives) {
        Deque<Plan.Stage> stages = new ArrayDeque<>();
        Bindings live = gives;
        for (Link link = last; link != null; link = link.previous()) {
            Operation operation = link.operation();
            stages.addFirst(new Plan.Stage(operation, live, link.rows(), link.cost()));
            live = live.minus(operation.binds()).plus(operation.reads());
        }
        return new Plan(live, List.copyOf(stages), gives, rows, cost);
    }
}
