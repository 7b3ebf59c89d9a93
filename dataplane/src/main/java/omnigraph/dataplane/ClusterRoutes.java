package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import java.util.function.Consumer;
import omnigraph.admission.Limit;
import omnigraph.async.cluster.ClusterOperations;
import omnigraph.cluster.ClusterJson;

/** {@code /cluster}: plans and live deployments. */
record ClusterRoutes(ClusterOperations cluster, MediaType json) {
    static final String PREFIX = "/cluster/";

    void addTo(Routes routes) {
        routes.add(POST, PREFIX + "plan", this::plan)
                .add(POST, PREFIX + "deployments", this::submit)
                .add(GET, PREFIX + "deployments", this::status)
                .add(GET, PREFIX + "deployments/", "", this::find);
    }

    private void plan(Exchange exchange) {
        readDeployment(
                exchange, body -> exchange.respond(cluster.plan(exchange.actor(), body), plan -> send(exchange, plan)));
    }

    private void submit(Exchange exchange) {
        readDeployment(
                exchange,
                body -> exchange.acknowledge(cluster.submit(exchange.actor(), body), progress -> {
                    exchange.response().setStatusCode(progress.inProgress() ? 202 : 200);
                    send(exchange, progress);
                }));
    }

    private void status(Exchange exchange) {
        exchange.parameters();
        exchange.respond(cluster.status(exchange.actor()), status -> send(exchange, status));
    }

    private void find(Exchange exchange, String id) {
        exchange.parameters();
        exchange.respond(cluster.find(exchange.actor(), id), progress -> send(exchange, progress));
    }

    private void readDeployment(Exchange exchange, Consumer<byte[]> then) {
        cluster.checkAhead(exchange.actor());
        exchange.readJson(json, Limit.DEPLOYMENT_BODY_MAX_BYTES, then);
    }

    private static void send(Exchange exchange, Record body) {
        exchange.json(fields -> ClusterJson.writeFields(body, fields));
    }
}
