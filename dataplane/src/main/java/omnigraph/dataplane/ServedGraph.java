package omnigraph.dataplane;

import omnigraph.graph.Graph;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** An open graph to serve under {@code /graphs/<id>}. Its owner closes it after the server. */
public record ServedGraph(String id, Graph graph, @Nullable Policy policy) {}
