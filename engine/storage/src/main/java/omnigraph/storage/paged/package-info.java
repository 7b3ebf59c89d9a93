/**
 * An immutable sorted map in the object store, for checkpoints: a copy-on-write B+ tree.
 *
 * <p>A change writes only the pages on the paths to its keys, all into one new object, and shares the rest with the map
 * it came from. Pages are read when they are needed, so opening a map costs nothing, however large it is.
 */
@NullMarked
package omnigraph.storage.paged;

import org.jspecify.annotations.NullMarked;
