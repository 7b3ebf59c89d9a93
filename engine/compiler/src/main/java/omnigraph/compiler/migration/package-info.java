/**
 * Plans the change from one schema to the next.
 *
 * <p>Rows are stored by the ids of types and properties, so no step rewrites one: to apply a plan is to verify its
 * {@link omnigraph.compiler.migration.MigrationStep.RowCheck}s and publish its schema. An id is never used again, which
 * is why dropping and adding a name revives nothing.
 */
@NullMarked
package omnigraph.compiler.migration;

import org.jspecify.annotations.NullMarked;
