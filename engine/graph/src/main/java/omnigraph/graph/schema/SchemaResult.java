package omnigraph.graph.schema;

import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** {@code commit} is null if the graph had this very text already. */
public record SchemaResult(MigrationPlan plan, @Nullable Commit commit) {}
