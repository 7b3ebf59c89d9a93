/**
 * Reads Arrow IPC streams that nobody vouches for. Arrow's own vectors trust a message's offsets and read native
 * memory, so here a batch stays in a byte array, where no offset can reach anything else.
 */
@NullMarked
package omnigraph.graph.arrow;

import org.jspecify.annotations.NullMarked;
