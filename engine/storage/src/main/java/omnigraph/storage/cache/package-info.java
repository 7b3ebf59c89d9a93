/**
 * Copies of remote objects on the local disk.
 *
 * <ul>
 *   <li>Only keys that are never used for other bytes are read through it, so a copy is never out of date.
 *   <li>No other process uses this one's folder while it lives. The next may inherit it.
 *   <li>Nothing is synced. A copy is checked against its CRC before this process first uses it, and dropped if anyone
 *       else has changed its file. What is dropped is fetched again.
 *   <li>A file is deleted only after its last user, and never written over: the kernel may still be sending from it.
 * </ul>
 */
@NullMarked
package omnigraph.storage.cache;

import org.jspecify.annotations.NullMarked;
