package omnigraph.graph.state;

import java.util.List;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.Identities;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Something that the log records. */
public sealed interface Event permits Event.Committed, Event.Folded, Event.Checkpointed, Receipt {

    /** {@code schema} is there only if this commit changes it, and then applies before the table changes. */
    record Committed(Commit commit, @Nullable Schema schema, List<TableChange> changes) implements Event {}

    /**
     * The table, as the commit of this generation left it, is now also a Lance version. Applies only while the table
     * still has the base from which that version was made.
     */
    record Folded(String branch, int table, @Nullable TableVersion base, long generation, TableVersion version)
            implements Event {}

    record Checkpointed(Checkpoint checkpoint) implements Event {}

    record Schema(Catalog catalog, Identities identities) {}

    sealed interface TableChange {
        int table();

        /** A small write, which lives in the log and the overlay. */
        record Rows(int table, List<Change> changes) implements TableChange {}

        /**
         * A large write, which replaces the table by a version and an overlay. The overlay holds what other commits
         * changed while the version was being written, so it is not this commit's own work.
         */
        record Rewritten(int table, TableVersion version, List<Change> overlay) implements TableChange {}
    }
}
