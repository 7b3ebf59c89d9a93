package omnigraph.graph.exec;

import omnigraph.compiler.ir.Ranking;
import omnigraph.graph.search.Arm;
import omnigraph.planner.Planner;

/** Opens the search that a {@code nearest} or a {@code bm25} names. */
final class Arms {
    private Arms() {}

    static Arm open(Ranking.Single ranking, Execution execution) {
        return switch (ranking) {
            case Ranking.Nearest _ -> throw Planner.searchUnavailable();
            case Ranking.Bm25(var field, var query) -> TextFilter.search(execution, field, query, 0);
        };
    }
}
