package omnigraph.graph.exec;

import java.util.Arrays;
import omnigraph.compiler.ir.Slot;
import omnigraph.graph.search.Scores;
import omnigraph.planner.Choice;
import omnigraph.planner.Costs;
import omnigraph.storage.column.DoubleColumn;
import org.jspecify.annotations.Nullable;

/** Starts a plan with the nodes that a ranking chose, and their scores. */
final class Rank extends Operator {
    private final Choice choice;
    private final Chooser chooser;
    private final Batch out;
    private @Nullable Scores chosen;
    private int given;

    Rank(Execution execution, Layout layout, Choice choice, Chooser chooser) {
        super(execution);
        this.choice = choice;
        this.chooser = chooser;
        this.out = new Batch(layout);
    }

    @Override
    @Nullable
    Batch next() {
        chosen = chosen == null ? chooser.choose() : chosen;
        int from = given;
        given = Math.min(chosen.size(), from + Batch.MAX_ROWS);
        if (from == given) {
            return null;
        }
        execution.work((long) Costs.ROW * (given - from));
        Slot score = choice.score();
        double[] scores = Arrays.copyOfRange(chosen.values().elements(), from, given);
        out.setEntities(choice.variable().id(), Arrays.copyOfRange(chosen.rows().elements(), from, given));
        out.setSlot(score.id(), new DoubleColumn(score.type(), scores, scores.length));
        out.resize(scores.length);
        return out;
    }

    @Override
    void rewind() {
        given = 0;
    }
}
