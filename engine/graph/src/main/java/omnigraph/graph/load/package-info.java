/**
 * Loads JSONL or CSV as one commit.
 *
 * <p>The caller's thread cuts the input into chunks of whole records. All cores parse those into columns, which are
 * staged in the order of the input: rows in data files and Blobs in a pack, in bounded memory. Only placing those rows
 * among the stored ones depends on the head.
 */
@NullMarked
package omnigraph.graph.load;

import org.jspecify.annotations.NullMarked;
