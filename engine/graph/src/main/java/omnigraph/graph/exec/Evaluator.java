package omnigraph.graph.exec;

import java.util.List;

/** Computes one expression for whole batches. */
@FunctionalInterface
interface Evaluator {
    /** Valid until the batch changes or this is called again. */
    View evaluate(Batch batch);

    static Evaluator[] createAll(List<Recipe<Evaluator>> recipes, Execution execution) {
        Evaluator[] all = new Evaluator[recipes.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = recipes.get(i).create(execution);
        }
        return all;
    }

    static View[] evaluateAll(Evaluator[] evaluators, Batch batch) {
        View[] views = new View[evaluators.length];
        for (int i = 0; i < views.length; i++) {
            views[i] = evaluators[i].evaluate(batch);
        }
        return views;
    }
}
