package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import omnigraph.async.HostedGraph;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.maintain.OperationRecord;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.async.wire.Branches;
import org.jspecify.annotations.Nullable;

/** The routes at {@code /graphs/<id>/snapshot} and {@code /graphs/<id>/operations}. */
record MaintenanceRoutes(MaintenanceOperations operations, MediaType json) {

    static Routes addTo(Routes routes, HostedGraph host, MediaType json) {
        var maintenance = new MaintenanceRoutes(new MaintenanceOperations(host), json);
        return routes.add(GET, "/snapshot", maintenance::snapshot)
                .add(POST, "/operations/optimize", maintenance::optimize)
                .add(GET, "/operations/", "", maintenance::lookup)
                .add(POST, "/operations/", "/cancel", maintenance::cancel);
    }

    private void snapshot(Exchange exchange) {
        String branch = Branches.orMain(exchange.parameters("branch").get("branch"));
        exchange.respond(operations.snapshot(exchange.actor(), branch), exchange::json);
    }

    private void optimize(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.start(exchange.actor(), OptimizeOrder.parse(body)),
                        record -> accepted(exchange, record)));
    }

    private void lookup(Exchange exchange, String id) {
        exchange.parameters();
        exchange.respond(
                operations.lookup(exchange.actor(), id),
                found -> exchange.json(OperationRecord.lookup(found.orElse(null), exchange.graphId())));
    }

    private void cancel(Exchange exchange, String id) {
        exchange.parameters();
        exchange.respond(operations.cancel(exchange.actor(), id), found -> accepted(exchange, found.orElse(null)));
    }

    private static void accepted(Exchange exchange, @Nullable OperationRecord record) {
        exchange.response().setStatusCode(record != null && record.isRunning() ? 202 : 200);
        exchange.json(OperationRecord.lookup(record, exchange.graphId()));
    }
}
