/**
 * Checks a {@code .pg} file and builds its catalog. Rename hints are checked for their form here, but only a migration
 * acts on them.
 */
@NullMarked
package omnigraph.compiler.schema;

import org.jspecify.annotations.NullMarked;
