package omnigraph.planner;

import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a ranking picks among those for which a match has a row.
 *
 * @param nodes how many of the best are needed, with all that tie with the last; or {@link #ALL} that the ranking keeps
 * @param restriction null if the match has a row for every node
 */
public record Choice(
        Ranking ranking, Slot score, long nodes, @Nullable Restricted restriction) {
    public static final long ALL = Long.MAX_VALUE;

    /**
     * Two ways to learn which nodes match. Which is cheaper depends on the parameters, so a run decides.
     *
     * @param test takes rows that bind the variable, and keeps those that match, in order
     * @param list gives every node that matches, at least once
     */
    public record Restricted(Plan test, Plan list) {}

    public Variable variable() {
        return ranking.variable();
    }
}
