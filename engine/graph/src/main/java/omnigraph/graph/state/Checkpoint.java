package omnigraph.graph.state;

/**
 * The state after one entry of the log, as the roots of two paged maps.
 *
 * @param heads from each branch's name to its head
 * @param commits from each commit's id to the entry that holds it
 */
public record Checkpoint(long sequence, String heads, String commits) {}
