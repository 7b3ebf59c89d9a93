package omnigraph.graph.write;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Receipt;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * Events that are not yet published.
 *
 * @param tables by type id, the tables that the writer built on its way, so that nobody builds them again
 * @param bytes about how much heap the events hold
 */
public record Proposal(List<Event> events, Map<Integer, Table> tables, long bytes) {

    public Proposal(Event event, Map<Integer, Table> tables, long bytes) {
        this(List.of(event), tables, bytes);
    }

    public static Proposal of(Event event) {
        return new Proposal(event, Map.of(), 0);
    }

    public Proposal after(Event first) {
        return new Proposal(Stream.concat(Stream.of(first), events.stream()).toList(), tables, bytes);
    }

    Proposal with(Receipt receipt) {
        return new Proposal(Stream.concat(events.stream(), Stream.of(receipt)).toList(), tables, bytes);
    }

    @Nullable
    Commit commit() {
        for (Event event : events) {
            if (event instanceof Event.Committed committed) {
                return committed.commit();
            }
        }
        return null;
    }

    /** False for the lone receipt of a write that changed nothing. */
    boolean changesGraph() {
        return !(events.getFirst() instanceof Receipt);
    }
}
