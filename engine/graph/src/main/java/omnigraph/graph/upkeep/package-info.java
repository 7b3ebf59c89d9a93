/**
 * The background work that keeps overlays small and opening quick. It changes no commit id and no answer, and it
 * publishes through the same queue as any write.
 */
@NullMarked
package omnigraph.graph.upkeep;

import org.jspecify.annotations.NullMarked;
