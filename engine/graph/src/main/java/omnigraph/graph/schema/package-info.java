/**
 * Changes a graph's schema. Files and overlays know their columns by id, so no step rewrites a row: a migration is one
 * entry in the log, after a check of the stored rows if it adds a rule.
 */
@NullMarked
package omnigraph.graph.schema;

import org.jspecify.annotations.NullMarked;
