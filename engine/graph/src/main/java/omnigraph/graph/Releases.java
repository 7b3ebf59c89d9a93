package omnigraph.graph;

import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.schema.SchemaResult;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/** Which release of its schema, queries and policy a cluster's graph serves. The graph knows only the digest. */
public final class Releases {
    private final Writes writes;

    Releases(Writes writes) {
        this.writes = writes;
    }

    /** As any process last left it. Null if the graph is not a cluster's. */
    public @Nullable String active() {
        return writes.coordinator().probe().ledger().release(Blocking.ALLOWED);
    }

    /** What {@link #activate} would do to the schema. It fails as that would, having looked at the rows. */
    public MigrationPlan rehearse(String schema, DataLoss dataLoss) {
        return new SchemaChange(WriteOptions.DEFAULT, schema, dataLoss)
                .attempt(writes.latest())
                .result()
                .plan();
    }

    /** Migrates {@code main} and names the release in one entry of the log, if {@code replaced} is still active. */
    public void activate(
            @Nullable String actor, @Nullable String replaced, String release, String schema, DataLoss dataLoss) {
        WriteOptions options = WriteOptions.DEFAULT.withActor(actor);
        var change = new SchemaChange(options, schema, dataLoss);
        var deployed = new Event.Deployed(release);
        Write<SchemaResult> write = state -> {
            if (!Objects.equals(replaced, state.ledger().release(Blocking.ALLOWED))) {
                throw new GraphException(ErrorCode.WRITE_CONFLICT, "another deployment has changed the graph");
            }
            Write.Attempt<SchemaResult> migration = change.attempt(state);
            Proposal commit = migration.proposal();
            return new Write.Attempt<>(
                    commit == null ? Proposal.of(deployed) : commit.after(deployed), migration.result());
        };
        GraphState state = writes.latest();
        try (Lease lease = writes.leases().take(state)) {
            change.attempt(state);
            writes.queue()
                    .submit(writes.guard().around(options, change, lease.guard(write)))
                    .await();
        }
    }
}
