package omnigraph.graph.write;

import java.util.List;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;

/** An entry that this process has won. */
public record Published(GraphState before, List<Event> events, GraphState after) {}
