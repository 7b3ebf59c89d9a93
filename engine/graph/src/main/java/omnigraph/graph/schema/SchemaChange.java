package omnigraph.graph.schema;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.compiler.migration.MigrationPlanner;
import omnigraph.compiler.migration.MigrationStep;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.TableState;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.RowRules;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/** One migration. Attempt it once before queueing it, and the queue checks only the tables that change meanwhile. */
public final class SchemaChange implements Write<SchemaResult>, Repeatable<SchemaResult> {
    private final WriteOptions options;
    private final String source;
    private final DataLoss dataLoss;
    private final Set<TableState> passed = Collections.newSetFromMap(new IdentityHashMap<>());
    /** That with which the latest attempt compared the source. A receipt holds it whole, since it may outlive its commit. */
    private Event.@Nullable Schema plannedFrom;

    public SchemaChange(WriteOptions options, String source, DataLoss dataLoss) {
        this.options = options;
        this.source = source;
        this.dataLoss = dataLoss;
    }

    public static MigrationPlan plan(Head head, String source) {
        return MigrationPlanner.plan(head.catalog(), head.schema().identities(), source);
    }

    @Override
    public Attempt<SchemaResult> attempt(GraphState state) {
        Head before = state.head(options.branch());
        plannedFrom = before.schema();
        // Ids are never used twice, even on different branches, so that a merge cannot take one thing for another.
        Identities ids = before.schema().identities();
        MigrationPlan plan = MigrationPlanner.plan(
                before.catalog(),
                new Identities(ids.ids(), ids.keyOrders(), state.ledger().nextSchemaId()),
                source);
        plan.requireSupported();
        if (source.equals(before.catalog().source())) {
            return new Attempt<>(null, new SchemaResult(plan, null));
        }
        Commit commit = before.nextCommit(options.actor());
        var schema = Event.Schema.of(plan.schema());
        var event = new Event.Committed(commit, schema, List.of());
        Head after = before.apply(event, Map.of());
        for (EntityType type : before.catalog().types()) {
            if (!passed.contains(before.state(type))) {
                List<MigrationStep> steps = plan.steps().stream()
                        .filter(step -> step.type().id() == type.id())
                        .toList();
                if (dataLoss == DataLoss.REFUSED) {
                    steps.forEach(step -> checkLosesNothing(before, step));
                }
                if (steps.stream().anyMatch(MigrationStep.RowCheck.class::isInstance)) {
                    RowRules.checkAll(after.table(type, Blocking.ALLOWED));
                }
                passed.add(before.state(type));
            }
        }
        return new Attempt<>(Proposal.of(event), new SchemaResult(plan, commit));
    }

    @Override
    public void describe(Digest content) {
        content.add("schema").add(source).add(dataLoss == DataLoss.ALLOWED);
    }

    @Override
    public List<?> facts(SchemaResult result) {
        return List.of(Objects.requireNonNull(plannedFrom).toText());
    }

    @Override
    public SchemaResult recall(List<?> facts, @Nullable Commit commit) {
        Event.Schema before = Event.Schema.fromText((String) facts.getFirst());
        return new SchemaResult(MigrationPlanner.plan(before.catalog(), before.identities(), source), commit);
    }

    private static void checkLosesNothing(Head head, MigrationStep step) {
        long lost = 0;
        if (step instanceof MigrationStep.DropType(EntityType type)) {
            lost = head.table(type, Blocking.ALLOWED).liveRows();
        } else if (step instanceof MigrationStep.DropProperty(var type, var property)) {
            Table table = head.table(type, Blocking.ALLOWED);
            TableReader reader = table.reader(Blocking.ALLOWED);
            lost = IntStream.range(0, table.rowLimit())
                    .filter(row -> table.isLive(row) && reader.value(property, row) != null)
                    .count();
        }
        if (lost > 0) {
            throw new GraphException(
                    ErrorCode.CONSTRAINT_VIOLATED,
                    "this would %s, losing the data of %d %s; pass --allow-data-loss to go ahead, or rename it with @rename_from"
                            .formatted(step.describe(), lost, lost == 1 ? "entity" : "entities"));
        }
    }
}
