/**
 * The embeddable database. {@link omnigraph.graph.Graph} is the way in, and wires together the packages below it:
 * {@code state} (what the log says), {@code table} (rows), {@code exec} (reads), {@code write} and {@code load}
 * (commits), and {@code upkeep}.
 */
@NullMarked
package omnigraph.graph;

import org.jspecify.annotations.NullMarked;
