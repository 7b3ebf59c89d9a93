package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** A finder that searches by some values of each row. A row with a null among them matches nothing. */
abstract class KeyedFinder implements Finder {
    private static final View[] NO_KEYS = {};

    private final Evaluator[] evaluators;
    View[] keys = NO_KEYS;

    KeyedFinder(Evaluator[] evaluators) {
        this.evaluators = evaluators;
    }

    /** As {@link #find}, for a row without nulls. */
    abstract boolean search(int row, int wanted, IntArrayList out);

    @Override
    public void prepare(Batch batch) {
        keys = Evaluator.evaluateAll(evaluators, batch);
    }

    @Override
    public final boolean find(Batch batch, int row, int wanted, IntArrayList out) {
        for (View key : keys) {
            if (key.isNull(row)) {
                return false;
            }
        }
        return search(row, wanted, out);
    }
}
