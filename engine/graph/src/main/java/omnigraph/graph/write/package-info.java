/**
 * The one path by which anything becomes visible.
 *
 * <p>A writer does what it can outside the queue: it compiles, parses, and stores Blobs and data files, none of which
 * anything names yet. The {@link omnigraph.graph.write.CommitQueue} then runs its {@link omnigraph.graph.write.Write}
 * against the newest state, in a {@link omnigraph.graph.write.Draft} whose final state is checked against the schema,
 * and publishes it along with the writes that waited beside it. A crash at any point leaves only garbage.
 */
@NullMarked
package omnigraph.graph.write;

import org.jspecify.annotations.NullMarked;
