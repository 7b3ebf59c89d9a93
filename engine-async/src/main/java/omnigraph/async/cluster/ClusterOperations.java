package omnigraph.async.cluster;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import omnigraph.async.Engine;
import omnigraph.async.Tasks;
import omnigraph.async.wire.Branches;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Deployment;
import omnigraph.cluster.Finding;
import omnigraph.cluster.Fleet;
import omnigraph.cluster.Plan;
import omnigraph.cluster.Receipt;
import omnigraph.cluster.Serving;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.schema.DataLoss;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Decision;
import omnigraph.policy.Gate;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** Deployments through a server. Each is judged by the policies that are applied when it begins. */
public record ClusterOperations(Fleet fleet, Engine engine) {
    /** {@code active} says whether this process serves that result. */
    public record Progress(Receipt deployment, boolean active, boolean inProgress) {}

    public record Overview(Cluster.Status status, boolean active, boolean inProgress) {}

    record Request(@Nullable String deploymentId, Deployment deployment, boolean allowDataLoss) {
        Request {
            requireNonNull(deployment, "deployment");
        }

        static Request parse(byte[] body) {
            return ClusterJson.read(body, Request.class, "the request body");
        }

        DataLoss dataLoss() {
            return allowDataLoss ? DataLoss.ALLOWED : DataLoss.REFUSED;
        }
    }

    /** For a door, before it reads a large body: fails if the refusal is known already. Never blocks. */
    public void checkAhead(@Nullable String actor) {
        Access access = managing(actor);
        Gate gate = fleet.serving().gate();
        if (gate.cached(access) == Decision.DENY) {
            access.require(gate);
        }
    }

    public Uni<Boolean> mayList(@Nullable String actor) {
        Access access = Access.of(actor, Action.GRAPH_LIST, null);
        Gate gate = fleet.serving().gate();
        Decision known = gate.cached(access);
        Uni<Decision> decision = known == null
                ? onPool(actor, 0, () -> gate.decide(access))
                : Uni.createFrom().item(known);
        return decision.map(Decision.ALLOW::equals);
    }

    public Uni<Plan> plan(@Nullable String actor, byte[] body) {
        return manage(actor, body.length, () -> {
            Request request = Request.parse(body);
            Cluster cluster = fleet.cluster();
            return cluster.plan(cluster.check(request.deployment), request.dataLoss());
        });
    }

    /** Answers once the deployment holds the lock, or is known from before. */
    public Uni<Progress> submit(@Nullable String actor, byte[] body) {
        return manage(actor, body.length, () -> {
            Request request = Request.parse(body);
            if (request.deploymentId == null) {
                throw GraphException.invalidInput("the request body needs the key 'deployment_id'");
            }
            Cluster cluster = fleet.cluster();
            Cluster.Start start = cluster.begin(
                    cluster.check(request.deployment),
                    new Cluster.Order(request.deploymentId, actor, request.dataLoss()),
                    plan -> approve(actor, plan));
            Receipt receipt = start.receipt();
            if (receipt == null) {
                throw GraphException.invalidInput(start.plan().diagnostics().stream()
                        .map(Finding::message)
                        .collect(Collectors.joining("; ", "the deployment was refused: ", "")));
            }
            if (start.rollout() != null) {
                fleet.roll(start.rollout());
            }
            return progress(receipt);
        });
    }

    public Uni<Overview> status(@Nullable String actor) {
        return manage(actor, 0, () -> {
            Cluster.Status status = fleet.cluster().status();
            return new Overview(status, serves(status.resultRevision()), status.outstandingId() != null);
        });
    }

    /** Also for its submitter, whose rights that very deployment may have taken away. */
    public Uni<Progress> find(@Nullable String actor, String id) {
        return onPool(actor, 0, () -> {
            Cluster cluster = fleet.cluster();
            if (actor == null || !cluster.wasSubmittedBy(id, actor)) {
                managing(actor).require(fleet.refresh().gate());
            }
            return progress(cluster.find(id));
        });
    }

    private void approve(@Nullable String actor, Plan plan) {
        Serving now = fleet.refresh();
        managing(actor).require(now.gate());
        for (String id : plan.reshapedGraphs()) {
            Serving.Member member = now.graphs().get(id);
            Policy policy = member == null ? null : member.policy();
            Gate gate = policy == null ? Gate.CLOSED : policy.gate(id);
            try {
                Access.of(actor, Action.READ, Branches.MAIN).require(gate);
                Access.toward(actor, Action.SCHEMA_APPLY, Branches.MAIN).require(gate);
            } catch (GraphException refusal) {
                throw refusal.at("the graph '" + id + "'");
            }
        }
    }

    private Progress progress(Receipt receipt) {
        Receipt.Result result = receipt.result();
        return new Progress(receipt, result != null && serves(result.resultRevision()), receipt.inProgress());
    }

    private boolean serves(long resultRevision) {
        return fleet.refresh().resultRevision() == resultRevision;
    }

    private <T> Uni<T> manage(@Nullable String actor, long bytes, Callable<T> work) {
        return Uni.createFrom().deferred(() -> {
            checkAhead(actor);
            return onPool(actor, bytes, () -> {
                managing(actor).require(fleet.refresh().gate());
                return work.call();
            });
        });
    }

    private <T> Uni<T> onPool(@Nullable String actor, long bytes, Callable<T> work) {
        return Tasks.admitted(
                engine.admission().reads(),
                actor,
                bytes,
                () -> Tasks.run(engine.reads().shareOf(actor), work));
    }

    private static Access managing(@Nullable String actor) {
        return Access.of(actor, Action.CONFIG_MANAGE, null);
    }
}
