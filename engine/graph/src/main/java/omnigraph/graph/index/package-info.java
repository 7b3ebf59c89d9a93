/** Indexes over the columns of one immutable file. Key trees are stored; the rest live on the heap. They know nothing of versions, deletions or overlays. */
@NullMarked
package omnigraph.graph.index;

import org.jspecify.annotations.NullMarked;
