package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntList;
import omnigraph.compiler.catalog.EntityType;
import org.jspecify.annotations.Nullable;

/** One parsed entity, whose values keep their type's rules. A generated id is known to clash with none. */
@SuppressWarnings("ArrayRecordComponent") // The row goes into the table as it is.
record ParsedRow(EntityType type, @Nullable Object[] row, boolean generatedId, IntList givenNulls, int line) {}
