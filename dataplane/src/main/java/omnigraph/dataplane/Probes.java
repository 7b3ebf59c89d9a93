package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;

import java.util.function.BooleanSupplier;
import omnigraph.admission.Limit;

/** {@code /healthz} and {@code /readyz}. They need no credential and no permit, so they answer under any load. */
final class Probes {
    private final String version = Release.version();
    private final int graphs;
    private final BooleanSupplier draining;

    private Probes(int graphs, BooleanSupplier draining) {
        this.graphs = graphs;
        this.draining = draining;
    }

    static Routes of(int graphs, BooleanSupplier draining) {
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
        boolean ready = !draining.getAsBoolean();
        exchange.response().setStatusCode(ready ? 200 : 503);
        exchange.json(json -> {
            json.writeBooleanField("ready", ready);
            json.writeStringField("status", ready ? "serving" : "draining");
            // Graphs are open before the server starts, and come from no cluster ledger.
            json.writeNumberField("state_revision", 0);
            json.writeNumberField("served_graph_count", graphs);
            json.writeNumberField("ready_graph_count", ready ? graphs : 0);
            json.writeNumberField("loading_graph_count", 0);
            json.writeNumberField("blocked_graph_count", 0);
            json.writeNumberField(
                    "shutdown_grace_seconds", exchange.engine().limits().get(Limit.SHUTDOWN_GRACE_SECONDS));
        });
    }
}
