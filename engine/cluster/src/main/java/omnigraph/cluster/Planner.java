package omnigraph.cluster;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.compiler.migration.MigrationStep;
import omnigraph.graph.Graph;
import omnigraph.graph.schema.DataLoss;
import org.jspecify.annotations.Nullable;

/** Compares a configuration with the ledger and with the graphs themselves. It writes nothing. */
final class Planner {
    private final Config config;
    private final GraphFolders graphs;
    private final DataLoss dataLoss;
    private final Ledger ledger;
    private final Map<String, String> before;
    private final List<Finding> findings = new ArrayList<>();
    private final List<String> approvals = new ArrayList<>();
    private final Set<String> blocked = new HashSet<>();
    private final Map<String, List<String>> migrations = new HashMap<>();

    Planner(Config config, Ledger ledger, GraphFolders graphs, DataLoss dataLoss) {
        this.config = config;
        this.ledger = ledger;
        this.graphs = graphs;
        this.dataLoss = dataLoss;
        this.before = new HashMap<>(ledger.resources());
    }

    Plan plan() {
        if (!config.ok()) {
            return Plan.refused(config.findings);
        }
        config.releases.forEach(this::inspect);
        for (String id : Sets.difference(ledger.graphs().keySet(), config.releases.keySet())) {
            if (dataLoss == DataLoss.REFUSED) {
                approvals.add(Deployment.GRAPH + id);
                block(
                        id,
                        "data_loss_not_allowed",
                        "removing it deletes its data and history; pass --allow-data-loss to go ahead");
            }
        }
        List<Plan.Change> changes = new TreeSet<>(Sets.union(before.keySet(), config.resources.keySet()))
                .stream()
                        .filter(address -> !Objects.equals(before.get(address), config.resources.get(address)))
                        .map(this::change)
                        .toList();
        return new Plan(Finding.allowGoingOn(findings), changes, approvals, findings);
    }

    private Plan.Change change(String address) {
        String from = before.get(address), to = config.resources.get(address);
        return new Plan.Change(
                address,
                from == null ? "create" : to == null ? "delete" : "update",
                from,
                to,
                blocked.contains(Release.graphOf(address)) ? "blocked" : "ready",
                migrations.get(address));
    }

    private void inspect(String id, Release release) {
        String address = Deployment.GRAPH + id;
        if (!graphs.exists(id)) {
            if (before.containsKey(address)) {
                block(
                        id,
                        "graph_root_missing",
                        "its folder is gone; restore it, or remove the graph from the configuration");
            }
            return;
        }
        try {
            graphs.with(id, graph -> compare(id, release, graph));
        } catch (GraphException e) {
            if (release.digest().equals(before.get(address))) {
                // A broken graph that is left alone must not hold up the others.
                findings.add(Finding.warning(
                        "graph_unavailable", address, e.at(address).getMessage()));
            } else {
                block(id, "graph_unavailable", e.getMessage());
            }
        }
    }

    /** Believes the graph over the ledger, since it may have been adopted, or restored from a copy. */
    private boolean compare(String id, Release release, Graph graph) {
        String active = graph.releases().active();
        if (before.containsKey(Deployment.GRAPH + id)) {
            before.put(Deployment.GRAPH + id, Objects.toString(active, ""));
        }
        String schema = config.source(release.schema());
        String current = graph.snapshot().catalog().source();
        if (current.equals(schema)) {
            return true;
        }
        before.put(Deployment.SCHEMA + id, ClusterJson.digest(current));
        MigrationPlan steps = graph.snapshot().planSchema(schema);
        migrations.put(
                Deployment.SCHEMA + id,
                steps.steps().stream().map(MigrationStep::describe).toList());
        GraphException refusal = refusalOf(graph, schema, dataLoss);
        if (refusal == null) {
            return true;
        }
        boolean needsApproval = dataLoss == DataLoss.REFUSED && refusalOf(graph, schema, DataLoss.ALLOWED) == null;
        if (needsApproval) {
            approvals.add(Deployment.SCHEMA + id);
        }
        block(id, needsApproval ? "data_loss_not_allowed" : "schema_migration_refused", refusal.getMessage());
        return false;
    }

    private static @Nullable GraphException refusalOf(Graph graph, String schema, DataLoss dataLoss) {
        try {
            graph.releases().rehearse(schema, dataLoss);
            return null;
        } catch (GraphException refusal) {
            return refusal;
        }
    }

    private void block(String id, String code, String problem) {
        blocked.add(id);
        findings.add(Finding.error(code, Deployment.GRAPH + id, "the graph '%s': %s".formatted(id, problem)));
    }
}
