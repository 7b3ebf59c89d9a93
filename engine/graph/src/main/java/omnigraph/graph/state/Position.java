package omnigraph.graph.state;

/** A commit's place on its {@link Line}. It outlasts the commit, so ancestry is known even after a cleanup. */
public record Position(String line, long generation) {}
