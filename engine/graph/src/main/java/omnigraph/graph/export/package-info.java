/**
 * Writes a snapshot as the JSONL that a load reads.
 *
 * <p>The bytes depend only on the schema and the rows, never on how the rows are stored. Memory depends on neither the
 * size of a table nor that of a Blob: a table is read a slice at a time, slices that are out of order are sorted into a
 * scratch file, and a Blob is only a gap in the text until its bytes are due.
 */
@NullMarked
package omnigraph.graph.export;

import org.jspecify.annotations.NullMarked;
