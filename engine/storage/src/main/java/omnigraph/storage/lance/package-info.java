/**
 * One Lance dataset for each node and edge type. No other package sees Lance or Arrow.
 *
 * <ul>
 *   <li>Data files, deletion files and versions are immutable, and durable before they are returned.
 *   <li>Every version is detached and lists all its files, so writers never conflict here: the log picks among them.
 *   <li>Columns are found by property id, never by name.
 *   <li>Native code is loaded on first need, runs on this package's own threads, and holds nothing between calls.
 * </ul>
 */
@NullMarked
package omnigraph.storage.lance;

import org.jspecify.annotations.NullMarked;
