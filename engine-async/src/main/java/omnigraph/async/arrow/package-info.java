/**
 * Rows as an Arrow IPC stream. It is written from the executor's columns into byte arrays, with no Arrow vector or
 * allocator in between, so all its memory is heap that admission counts.
 */
@NullMarked
package omnigraph.async.arrow;

import org.jspecify.annotations.NullMarked;
