package omnigraph.graph.state;

import java.util.List;

/**
 * The state after one entry of the log, as the roots of paged maps.
 *
 * @param heads from each branch's name to its head
 * @param commits from each commit's id to the entry that holds it
 * @param receipts oldest first
 */
public record Checkpoint(long sequence, String heads, String commits, List<Receipts.Run> receipts) {}
