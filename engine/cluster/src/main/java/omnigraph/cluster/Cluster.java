package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.github.f4b6a3.ulid.UlidCreator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** The graphs under one storage root, and the ledger of what has been applied to them. Any number of processes may use it. */
public final class Cluster {
    final Root root;
    final ClusterStore store;
    final GraphFolders graphs;

    /** On what terms to apply. With an id, a repeat returns the first result. */
    public record Order(@Nullable String id, @Nullable String actor, DataLoss dataLoss) {
        public static final Order DEFAULT = new Order(null, null, DataLoss.REFUSED);
    }

    /** How a deployment began: refused by its plan, with nothing to do, known already, or with a rollout to run. */
    public record Start(
            Plan plan, @Nullable Receipt receipt, @Nullable Rollout rollout) {}

    public record Applied(
            boolean ok,
            boolean converged,
            List<Plan.Change> changes,
            List<Finding> diagnostics,
            @Nullable Receipt deployment) {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Status(
            String canonicalRoot,
            String ledgerId,
            long stateRevision,
            long resultRevision,
            long nextSequence,
            @Nullable String lockId,
            @Nullable String outstandingId) {}

    /** Each graph is {@code in_sync}, {@code drifted}, {@code missing} or {@code unavailable}. */
    public record Observation(boolean ok, Map<String, String> graphs, List<Finding> diagnostics) {}

    Cluster(Root root, GraphOptions options, Function<String, @Nullable Graph> served) {
        this.root = Roots.canonical(root);
        this.store = new ClusterStore(this.root.child(ClusterStore.FOLDER).objects());
        this.graphs = new GraphFolders(this.root, options, served);
    }

    /** Touches the storage only when it is used. */
    public static Cluster at(Root root) {
        return new Cluster(root, GraphOptions.defaults(), _ -> null);
    }

    /** The storage root among whose graphs this place lies, if any. */
    public static @Nullable Root enclosing(Root place) {
        Root inner = Roots.canonical(place);
        for (Root outer = Roots.parent(inner); outer != null; inner = outer, outer = Roots.parent(outer)) {
            if (inner.equals(outer.child(GraphFolders.FOLDER))
                    && at(outer).store.hasLedger()) {
                return outer;
            }
        }
        return null;
    }

    /** The id under which the graph at this place is served: its last name, without {@code .omni}. */
    public static String graphIdOf(Root place) {
        String text = place instanceof Root.Folder(Path path) ? path.normalize().toString() : place.toString();
        return text.substring(text.lastIndexOf('/') + 1).replaceFirst("\\.omni$", "");
    }

    /** Opens any graph. If it is a cluster's, its applied policy judges the writes. */
    public static Graph openGraph(Root place, GraphOptions options) {
        Root root = enclosing(place);
        Graph graph = Graph.open(place, options);
        try {
            return root == null ? graph : at(root).guarded(graph, graphIdOf(Roots.canonical(place)));
        } catch (RuntimeException failure) {
            graph.close();
            throw failure;
        }
    }

    public Config check(Deployment deployment) {
        return Config.checked(root, deployment, Map.of());
    }

    public Plan plan(Config config, DataLoss dataLoss) {
        return new Planner(config, Objects.requireNonNullElseGet(store.latest(), Ledger::empty), graphs, dataLoss)
                .plan();
    }

    public Applied apply(Config config, Order order) {
        Start start = begin(config, order, _ -> {});
        Receipt receipt = start.rollout == null ? start.receipt : start.rollout.run();
        if (receipt != null && receipt.inProgress()) {
            throw new GraphException(
                    ErrorCode.WRITER_BUSY,
                    "the deployment is outstanding; if its process is gone, add --writers-stopped to settle it");
        }
        Receipt.Result result = receipt == null ? null : receipt.result();
        boolean converged = start.plan.ok() && (result == null || result.converged());
        return new Applied(converged, converged, start.plan.changes(), start.plan.diagnostics(), receipt);
    }

    /** Plans, lets {@code approval} refuse the plan by throwing, and takes the lock if the ledger has not moved since. */
    public Start begin(Config config, Order order, Consumer<Plan> approval) {
        if (!config.ok()) {
            return new Start(Plan.refused(config.findings), null, null);
        }
        String input = ClusterJson.digest(config.digest() + order.dataLoss);
        while (true) {
            Ledger ledger = Objects.requireNonNullElseGet(store.latest(), Ledger::empty);
            Receipt known = order.id == null ? null : repeated(ledger, order.id, input);
            if (known != null) {
                return new Start(new Plan(true, List.of(), List.of(), List.of()), known, null);
            }
            Ledger.Outstanding earlier = ledger.outstanding();
            if (earlier != null) {
                checkUnlocked(earlier);
                store.advance(Settlement.of(ledger, graphs, Map.of()));
                continue;
            }
            Plan plan = new Planner(config, ledger, graphs, order.dataLoss).plan();
            approval.accept(plan);
            if (!plan.ok()) {
                return new Start(plan, null, null);
            }
            config.deployment.sources().values().forEach(store::put);
            config.releases.values().forEach(release -> store.put(ClusterJson.text(release)));
            if (plan.changes().isEmpty() && order.id == null && ledger.revision() > 0) {
                return new Start(plan, null, null);
            }
            String id = order.id == null ? ledger.newId() : order.id;
            Ledger held = ledger.with(new Ledger.Outstanding(
                    id,
                    order.actor,
                    input,
                    config.digest(),
                    config.resources,
                    config.clusterPolicy,
                    Rollout.lease(UlidCreator.getUlid().toString())));
            if (store.advance(held)) {
                return new Start(plan, held.find(id), new Rollout(this, config, plan, order, held));
            }
        }
    }

    /** Ends a deployment whose process is gone, whatever its lock says, by recording what it did. It changes no graph. */
    public Receipt settle(String id) {
        Ledger ledger = ledger();
        while (ledger.find(id).inProgress()) {
            store.advance(Settlement.of(ledger, graphs, Map.of()));
            ledger = ledger();
        }
        return ledger.find(id);
    }

    public Receipt find(String id) {
        return ledger().find(id);
    }

    public boolean wasSubmittedBy(String id, String actor) {
        return Ledger.isId(id) && actor.equals(find(id).actor());
    }

    public int graphCount() {
        return ledger().graphs().size();
    }

    public Status status() {
        Ledger ledger = ledger();
        Ledger.Outstanding outstanding = ledger.outstanding();
        Ledger.Lock lock = outstanding == null ? null : outstanding.liveLock();
        return new Status(
                root.toString(),
                ledger.ledgerId(),
                ledger.revision(),
                ledger.resultRevision(),
                ledger.nextSequence(),
                lock == null ? null : lock.id(),
                outstanding == null ? null : outstanding.id());
    }

    /** Its holder, if it lives, stops before its next graph. */
    public void forceUnlock(String lockId) {
        Ledger ledger;
        do {
            ledger = ledger();
            String held = ledger.lockId();
            if (!lockId.equals(held)) {
                throw GraphException.invalidInput(
                        held == null ? "the cluster is not locked" : "the lock is %s, not %s".formatted(held, lockId));
            }
        } while (!store.advance(ledger.withLock(null)));
    }

    public Observation observe() {
        Map<String, String> states = new TreeMap<>();
        List<Finding> findings = new ArrayList<>();
        ledger().graphs().forEach((id, release) -> {
            String state, problem;
            try {
                state = !graphs.exists(id) ? "missing" : release.equals(graphs.activeRelease(id)) ? null : "drifted";
                problem = graphs.exists(id) ? "its log names another release than the ledger" : "its folder is gone";
            } catch (GraphException e) {
                state = "unavailable";
                problem = e.getMessage();
            }
            states.put(id, Objects.toString(state, "in_sync"));
            if (state != null) {
                findings.add(Finding.error(
                        "graph_" + state, Deployment.GRAPH + id, "the graph '%s': %s".formatted(id, problem)));
            }
        });
        return new Observation(findings.isEmpty(), states, findings);
    }

    public boolean exists() {
        return store.hasLedger();
    }

    /** Where one of its graphs is stored. */
    public Root placeOf(String graphId) {
        recordedRelease(graphId);
        return graphs.path(graphId);
    }

    public List<String> graphIds() {
        return List.copyOf(ledger().graphs().keySet());
    }

    /** The applied policy that is bound to {@code cluster}, if any. */
    public @Nullable Policy ownPolicy() {
        return store.policy(ledger().clusterPolicy());
    }

    /** The one that is applied, if any. */
    public @Nullable Policy policyOf(String graphId) {
        return store.policy(releaseOf(graphId).policy());
    }

    /** The applied queries, compiled against the graph's schema. */
    public StoredQueries queriesOf(String graphId) {
        Release release = releaseOf(graphId);
        return graphs.with(
                graphId, graph -> StoredQueries.of(release, graph.snapshot().catalog(), store));
    }

    Ledger ledger() {
        return ledgerSince(Ledger.empty());
    }

    Ledger ledgerSince(Ledger known) {
        Ledger ledger = store.latest(known);
        if (ledger == null) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "there is no cluster at %s; `omnigraph cluster apply` creates one".formatted(root));
        }
        return ledger;
    }

    private Graph guarded(Graph graph, String id) {
        String digest = graph.releases().active();
        if (digest == null) {
            return graph;
        }
        Release release = store.release(digest);
        Policy policy = store.policy(release.policy());
        GraphOptions options = release.withProvider(graph.options());
        return graph.under(
                policy == null ? options : options.withRelease(digest).withGate(policy.gate(id)));
    }

    private Release releaseOf(String graphId) {
        String recorded = recordedRelease(graphId);
        return store.release(Objects.requireNonNullElse(graphs.activeRelease(graphId), recorded));
    }

    private String recordedRelease(String graphId) {
        Map<String, String> applied = ledger().graphs();
        String recorded = applied.get(graphId);
        if (recorded == null) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "the cluster has no graph '%s'; it has %s".formatted(graphId, applied.keySet()));
        }
        return recorded;
    }

    /** Null if the id is the ledger's next. */
    private static @Nullable Receipt repeated(Ledger ledger, String id, String input) {
        Receipt receipt = ledger.find(id);
        Receipt.Result result = receipt.result();
        if (result == null && !receipt.inProgress()) {
            if (id.startsWith(ledger.ledgerId() + ":" + ledger.nextSequence() + ":")) {
                return null;
            }
            throw new GraphException(
                    ErrorCode.ALREADY_EXISTS,
                    "the deployment's id is not the ledger's next (%s); make one from a fresh status"
                            .formatted(receipt.status()));
        }
        if (!input.equals(result == null ? requireNonNull(ledger.outstanding()).inputDigest() : result.inputDigest())) {
            throw new GraphException(ErrorCode.ALREADY_EXISTS, "this id was used for a different deployment");
        }
        return receipt;
    }

    private static void checkUnlocked(Ledger.Outstanding outstanding) {
        Ledger.Lock lock = outstanding.liveLock();
        if (lock != null) {
            throw new GraphException(
                    ErrorCode.WRITER_BUSY,
                    "state_lock_held: the deployment %s holds the lock %s, which expires a minute after its process ends"
                            .formatted(outstanding.id(), lock.id()));
        }
    }
}
