package omnigraph.dataplane;

import java.util.Objects;
import java.util.function.Consumer;
import omnigraph.async.HostedGraph;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request to a graph of a cluster. Work checks its release against the graph's log, and a refusal is sent only
 * once the release that made it is known to be the active one. Otherwise the request starts again under that one.
 */
final class Redispatch {
    /** Each takes another deployment to the same graph. */
    private static final int MAX_ATTEMPTS = 16;

    private final Fleet fleet;
    private final Mounts mounts;
    private final Exchange exchange;
    private final String id;
    private final Consumer<Mounts.@Nullable Mount> route;
    private Mounts.@Nullable Mount judge;
    private int attempts;

    Redispatch(Fleet fleet, Mounts mounts, Exchange exchange, String id, Consumer<Mounts.@Nullable Mount> route) {
        this.fleet = fleet;
        this.mounts = mounts;
        this.exchange = exchange;
        this.id = id;
        this.route = route;
    }

    void start() {
        if (fleet.isAbreast(id)) {
            attempt();
        } else {
            exchange.park(fleet.catchUp(id), this::attempt);
        }
    }

    private void attempt() {
        judge = mounts.get(id);
        if (++attempts < MAX_ATTEMPTS) {
            exchange.onNextFailure(this::reconsider);
        }
        route.accept(judge);
    }

    private void reconsider(Throwable failure) {
        if (exchange.response().headWritten() || !exchange.body().canBeAskedForAgain() || !mayBeOutdated(failure)) {
            exchange.fail(failure);
            return;
        }
        exchange.onLoop(() -> exchange.park(fleet.catchUp(id).handle((_, _) -> true), () -> {
            if (HostedGraph.isRedeployed(failure) || !Objects.equals(mounts.get(id), judge)) {
                attempt();
            } else {
                exchange.fail(failure);
            }
        }));
    }

    private boolean mayBeOutdated(Throwable failure) {
        Mounts.Mount mount = judge;
        HostedGraph host = mount == null ? null : mount.host();
        if (host == null) {
            return true;
        }
        boolean isDenied = !host.gate().hasGrant(exchange.actor())
                || (failure instanceof GraphException e && e.code() == ErrorCode.FORBIDDEN && !e.isPartial());
        return isDenied ? !isKnownActive(host) : host.mayBeOvertaken(failure);
    }

    private static boolean isKnownActive(HostedGraph host) {
        try {
            host.graph().hosting().checkRelease(Blocking.FORBIDDEN);
            return true;
        } catch (WouldBlockException | GraphException _) {
            return false;
        }
    }
}
