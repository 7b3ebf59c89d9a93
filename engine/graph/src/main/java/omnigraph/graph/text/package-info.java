/**
 * Full-text search: filters and BM25.
 *
 * <p>Each data file has a Lucene index of the property, and each {@link omnigraph.graph.table.Stretch} of the overlay a
 * small one in memory. Neither knows which rows are live. A search adds up what they hold and takes off what is dead, so
 * its statistics are those of the live rows, exactly, and a score never depends on where its row happens to be stored.
 */
@NullMarked
package omnigraph.graph.text;

import org.jspecify.annotations.NullMarked;
