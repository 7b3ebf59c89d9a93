/**
 * Loads JSONL as one commit.
 *
 * <p>Parsing needs only the schema, so it runs on the caller's thread, and streams rows to data files and Blobs to a
 * pack in bounded memory. Only placing those rows among the stored ones depends on the head.
 */
@NullMarked
package omnigraph.graph.load;

import org.jspecify.annotations.NullMarked;
