/**
 * The numbered log that decides what a graph holds. Entry N can be created only if it does not exist and N-1 does.
 *
 * <p>On local disk:
 *
 * <ul>
 *   <li>Only the holder of the file lock changes a segment. Readers take no file lock.
 *   <li>An entry is synced, and then the shared tip raised to it, before it is acknowledged. Readers stop at the tip.
 *   <li>An intact record beyond the tip was left by a writer that died or failed. The next holder of the lock writes it
 *       again, syncs it and raises the tip.
 *   <li>An intact record is never removed. A broken one is a torn write, and is cut off, only if nothing shows that it
 *       was once synced: neither the tip, nor the seal that follows each record after its sync, nor any later seal.
 * </ul>
 */
@NullMarked
package omnigraph.storage.log;

import org.jspecify.annotations.NullMarked;
