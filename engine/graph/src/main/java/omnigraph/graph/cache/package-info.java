/**
 * The one byte budget for derived state, and the contract that lets an event loop use that state without waiting for
 * it. Nothing here changes an answer; a miss only costs time.
 */
@NullMarked
package omnigraph.graph.cache;

import org.jspecify.annotations.NullMarked;
