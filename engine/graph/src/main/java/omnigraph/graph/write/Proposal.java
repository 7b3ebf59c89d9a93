package omnigraph.graph.write;

import java.util.Map;
import omnigraph.graph.state.Event;
import omnigraph.graph.table.Table;

/**
 * An event that is not yet published.
 *
 * @param tables by type id, the tables that the writer built on its way, so that nobody builds them again
 * @param bytes about how much heap the event holds
 */
public record Proposal(Event event, Map<Integer, Table> tables, long bytes) {
    public static Proposal of(Event event) {
        return new Proposal(event, Map.of(), 0);
    }
}
