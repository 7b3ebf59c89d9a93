package omnigraph.graph.table;

import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;

/** One consistent state of every table: a commit, or a write in progress. */
public interface Tables {
    Table table(EntityType type, Blocking blocking);

    /** The reader that suits work on this state. */
    default TableReader reader(EntityType type, Blocking blocking) {
        return table(type, blocking).reader(blocking);
    }
}
