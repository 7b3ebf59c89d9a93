/** Indexes over the columns of one immutable file. They know nothing of versions, deletions or overlays. */
@NullMarked
package omnigraph.graph.index;

import org.jspecify.annotations.NullMarked;
