package omnigraph.graph.state;

import java.util.List;
import java.util.Set;

/**
 * What a cleanup leaves of the history.
 *
 * @param retained the commits that can still be read
 * @param bridged removed commits whose changes stay, so that a retained one can be replayed from an earlier
 * @param anchored the retained commits that get an anchor instead
 * @param lines the ids of the lines that ancestry still needs
 */
public record Floor(Positions retained, Positions bridged, List<Position> anchored, Set<String> lines) {}
