/**
 * Cleanup: the only code that removes history, or deletes a file that was ever published.
 *
 * <p>A cleanup lists the store <i>first</i>, then starts an epoch, waits, closes the earlier epochs, and deletes what it
 * listed and did not mark. It marks all that the pruned ledger needs, and all that any event names up to the closing one.
 * Whatever is published later was staged in the new epoch, from those same files or from ones too young to be listed; a
 * {@link omnigraph.graph.reclaim.Lease} refuses anything else.
 *
 * <p>So the order of the log alone keeps commits safe. Clocks, the grace period and lease objects decide only whether work
 * that is under way gets to finish.
 */
@NullMarked
package omnigraph.graph.reclaim;

import org.jspecify.annotations.NullMarked;
