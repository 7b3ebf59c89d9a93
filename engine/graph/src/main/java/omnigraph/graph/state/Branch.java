package omnigraph.graph.state;

/** Where a name points. Until the branch has a commit of its own, {@code head} is its fork, on another line. */
public record Branch(String name, String line, Commit head) {}
