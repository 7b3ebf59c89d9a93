package omnigraph.graph.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Something that the log records. */
public sealed interface Event
        permits Event.Committed,
                Event.Forked,
                Event.BranchDeleted,
                Event.Dropped,
                Event.Folded,
                Event.Checkpointed,
                Event.Reclaimed,
                Event.Expired,
                Event.Deployed,
                Receipt {

    /**
     * A commit, and how it differs from its first parent. A published one moves its branch.
     *
     * @param schema there only if this commit changes it, and then applied before the table changes
     */
    record Committed(
            Commit commit,
            @Nullable Schema schema,
            List<TableChange> changes,
            @Nullable Merge merge) implements Event {

        public Committed(Commit commit, @Nullable Schema schema, List<TableChange> changes) {
            this(commit, schema, changes, null);
        }

        /** About how much heap its rows hold. */
        public long bytes() {
            return changes.stream()
                    .mapToLong(change -> Change.bytes(
                            switch (change) {
                                case TableChange.Rows rows -> rows.changes();
                                case TableChange.Rewritten rewritten -> rewritten.overlay();
                            }))
                    .sum();
        }
    }

    /** A new line. If it is a branch's, the branch now exists. */
    record Forked(Line line) implements Event {}

    record BranchDeleted(String name) implements Event {}

    /** A commit that was off its branch is gone. {@code home} is that branch's line. */
    record Dropped(Commit commit, String home) implements Event {}

    /** Changes no commit and no answer. */
    record Folded(Anchor anchor) implements Event {}

    record Checkpointed(Checkpoint checkpoint) implements Event {}

    /** Starts an epoch. The checkpoint is the state just before this entry, less the history that a cleanup removes. */
    record Reclaimed(Checkpoint checkpoint) implements Event {}

    /** Closes the epochs before this one: nothing that was staged in them can be published any more. */
    record Expired(long epoch) implements Event {}

    /** From now on the graph is a cluster's, and serves the schema, queries and policy that this digest names. */
    record Deployed(String release) implements Event {}

    /** A second parent. {@code gained} has, by line, the newest generation of the ancestors that only it brings. */
    record Merge(Position parent, Map<String, Long> gained) {}

    /** Equal schemas share one catalog, however each was read, so that plans and writes can compare catalogs by identity. */
    record Schema(Catalog catalog, Identities identities) {
        private static final Cache<List<?>, Catalog> CATALOGS =
                Caffeine.newBuilder().weakValues().build();

        public static Schema fromText(String text) {
            return Decoder.decode(Base64.getDecoder().decode(text), Decoder::schema);
        }

        /** Its stored form, for a receipt. */
        public String toText() {
            return Base64.getEncoder().encodeToString(Encoder.encode(this, Encoder::schema));
        }

        public static Schema of(CompiledSchema compiled) {
            List<?> key = List.of(compiled.catalog().source(), compiled.identities());
            return new Schema(CATALOGS.get(key, _ -> compiled.catalog()), compiled.identities());
        }

        public static Schema of(String source, Identities identities) {
            List<?> key = List.of(source, identities);
            return new Schema(CATALOGS.get(key, _ -> SchemaCompiler.restore(source, identities)), identities);
        }
    }

    sealed interface TableChange {
        int table();

        /** A small write, which lives in the log and the overlay. */
        record Rows(int table, List<Change> changes) implements TableChange {}

        /**
         * A large write, which replaces the table by a version and an overlay. The overlay is not this commit's own
         * work: it holds what other commits changed while the version was being written, or after.
         */
        record Rewritten(int table, @Nullable TableVersion version, List<Change> overlay) implements TableChange {}
    }
}
