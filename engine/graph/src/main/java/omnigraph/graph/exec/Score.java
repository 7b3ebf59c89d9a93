package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import omnigraph.graph.search.Scores;
import omnigraph.planner.Choice;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import org.jspecify.annotations.Nullable;

/** Keeps the rows whose node a ranking chose, and gives each its score. */
final class Score extends Sieve {
    private static final int ENTRY_BYTES = 2 * (Integer.BYTES + Double.BYTES);

    private final Choice choice;
    private final Chooser chooser;
    private final DoubleColumn scores;
    private @Nullable Int2DoubleOpenHashMap chosen;

    Score(Operator input, Layout layout, Choice choice, Chooser chooser) {
        super(input, layout);
        this.choice = choice;
        this.chooser = chooser;
        this.scores = (DoubleColumn) Column.of(choice.score().type(), 0);
    }

    @Override
    int select(Batch batch, int[] positions) {
        chosen = chosen == null ? byRow(chooser.choose()) : chosen;
        execution.work((long) Costs.HASH * batch.size());
        int[] rows = batch.entities(choice.variable().id());
        scores.clear();
        for (int i = 0; i < batch.size(); i++) {
            if (chosen.containsKey(rows[i])) {
                positions[scores.size()] = i;
                scores.addDouble(chosen.get(rows[i]));
            }
        }
        return scores.size();
    }

    @Override
    void annotate(Batch rows) {
        rows.setSlot(choice.score().id(), scores);
    }

    private Int2DoubleOpenHashMap byRow(Scores all) {
        hold((long) ENTRY_BYTES * all.size());
        execution.work((long) Costs.HASH * all.size());
        return new Int2DoubleOpenHashMap(all.rows().toIntArray(), all.values().toDoubleArray());
    }
}
