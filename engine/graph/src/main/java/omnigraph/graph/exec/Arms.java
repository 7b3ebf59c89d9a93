package omnigraph.graph.exec;

import omnigraph.compiler.ir.Ranking;
import omnigraph.graph.search.Arm;
import omnigraph.planner.Planner;

/** Opens the search that a {@code nearest} or a {@code bm25} names. */
final class Arms {
    private Arms() {}

    @SuppressWarnings("DoNotCallSuggester")
    static Arm open(Ranking.Single ranking, Execution execution) {
        throw Planner.searchUnavailable();
    }
}
