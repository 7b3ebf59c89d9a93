package omnigraph.mcp;

import io.smallrye.mutiny.Uni;

/** What a tool or a resource asks of a graph. */
@FunctionalInterface
public interface Work {
    Uni<Body> run(Visit visit);
}
