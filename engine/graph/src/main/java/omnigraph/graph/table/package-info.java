/**
 * The rows of one type at one commit: the files of a Lance version, plus an overlay of the changes since.
 *
 * <p>Within one {@link omnigraph.graph.table.Table} an entity is a row number. The rows of the files come first, then
 * one row for each change in the overlay. A row that was deleted or replaced keeps its number and is dead. Row numbers
 * mean nothing in another table and are never stored: changes name entities by id.
 *
 * <p>Tables are immutable and shared between threads. Readers belong to one operation.
 */
@NullMarked
package omnigraph.graph.table;

import org.jspecify.annotations.NullMarked;
