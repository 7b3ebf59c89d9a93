package omnigraph.graph.table;

import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;

/** One consistent state of every table: a commit, or a write in progress. */
public interface Tables {
    Table table(EntityType type, Blocking blocking);

    /** A reader for a request. Where it may wait, a cold start costs it only the parts of files that it touches. */
    default TableReader reader(EntityType type, Blocking blocking) {
        Table table = table(type, blocking);
        return blocking == Blocking.ALLOWED ? table.probe() : table.reader(blocking);
    }
}
