package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;

import java.util.Collection;
import java.util.function.BooleanSupplier;
import omnigraph.admission.Limit;

/** {@code /healthz} and {@code /readyz}. They need no credential and no permit, so they answer under any load. */
final class Probes {
    private final String version = Release.version();
    private final Mounts graphs;
    private final BooleanSupplier draining;

    private Probes(Mounts graphs, BooleanSupplier draining) {
        this.graphs = graphs;
        this.draining = draining;
    }

    static Routes of(Mounts graphs, BooleanSupplier draining) {
        var probes = new Probes(graphs, draining);
        return new Routes()
                .add(GET, "/healthz", probes::health)
                .add(HEAD, "/healthz", probes::health)
                .add(GET, "/readyz", probes::readiness)
                .add(HEAD, "/readyz", probes::readiness);
    }

    private void health(Exchange exchange) {
        exchange.json(json -> {
            json.writeStringField("status", "ok");
            json.writeStringField("version", version);
            json.writeNumberField("internal_schema_version", Release.STORAGE_FORMAT);
        });
    }

    private void readiness(Exchange exchange) {
        Collection<Mounts.Mount> all = graphs.all();
        long blocked = all.stream().filter(graph -> graph.failure() != null).count();
        boolean stopping = draining.getAsBoolean();
        boolean ready = !stopping && (blocked == 0 || blocked < all.size());
        exchange.response().setStatusCode(ready ? 200 : 503);
        exchange.json(json -> {
            json.writeBooleanField("ready", ready);
            json.writeStringField(
                    "status", stopping ? "draining" : !ready ? "blocked" : blocked > 0 ? "degraded" : "serving");
            json.writeNumberField("state_revision", graphs.revision());
            json.writeNumberField("served_graph_count", all.size());
            json.writeNumberField("ready_graph_count", ready ? all.size() - blocked : 0);
            // Graphs are opened before they are served.
            json.writeNumberField("loading_graph_count", 0);
            json.writeNumberField("blocked_graph_count", blocked);
            json.writeNumberField(
                    "shutdown_grace_seconds", exchange.engine().limits().get(Limit.SHUTDOWN_GRACE_SECONDS));
        });
    }
}
