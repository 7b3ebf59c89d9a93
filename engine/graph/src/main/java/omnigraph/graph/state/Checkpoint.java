package omnigraph.graph.state;

import java.util.List;

/**
 * The state after one entry of the log.
 *
 * @param logBytes the size of all entries up to that one
 * @param ledger the root of the paged map that holds the {@link Ledger}
 * @param receipts oldest first
 */
public record Checkpoint(long sequence, long logBytes, Epochs epochs, String ledger, List<Receipts.Run> receipts) {
    static final Checkpoint NONE = new Checkpoint(0, 0, Epochs.FIRST, "", List.of());
}
