package omnigraph.graph.result;

import java.util.List;

/**
 * The search that chose a result's rows.
 *
 * @param by {@code nearest}, {@code bm25} or {@code rrf}
 * @param exhaustive false if an approximate vector search ran, which may have missed a closer node
 * @param scoreColumns the columns that hold the score
 */
public record ResultRanking(String by, boolean highestFirst, boolean exhaustive, List<String> scoreColumns) {
    public ResultRanking approximate() {
        return new ResultRanking(by, highestFirst, false, scoreColumns);
    }
}
