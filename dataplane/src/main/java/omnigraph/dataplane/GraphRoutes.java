package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import omnigraph.async.HostedGraph;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.SchemaRequest;
import omnigraph.async.wire.TransactionRequest;

/** The routes under {@code /graphs/<id>}. Each only translates between HTTP and an operation. */
final class GraphRoutes {
    private final Operations operations;
    private final MediaType json;

    private GraphRoutes(Operations operations, MediaType json) {
        this.operations = operations;
        this.json = json;
    }

    static Routes of(HostedGraph host, MediaType json) {
        var graph = new GraphRoutes(new LocalOperations(host), json);
        Routes routes = new Routes()
                .after(new MinCommit(host.graph().hosting()))
                .add(POST, "/query", graph::query)
                .add(POST, "/mutate", graph::mutate)
                .add(POST, "/mutate" + Contract.CONDITIONAL, graph::mutate)
                .add(POST, "/transaction", graph::transact)
                .add(POST, "/transaction" + Contract.CONDITIONAL, graph::transact)
                .add(POST, "/export", graph::export)
                .add(GET, "/schema", graph::schema)
                .add(POST, "/schema/plan", graph::planSchema)
                .add(POST, "/schema/apply", graph::applySchema)
                .add(POST, "/schema/apply" + Contract.CONDITIONAL, graph::applySchema);
        LoadRoutes.addTo(routes, graph.operations, json);
        MaintenanceRoutes.addTo(routes, host, json);
        BranchRoutes.addTo(routes, host, json);
        AccessRoutes.addTo(routes, host);
        MergeRoutes.addTo(routes, host, json);
        ChangeRoutes.addTo(routes, host, json);
        return BlobRoutes.addTo(routes, host);
    }

    private void query(Exchange exchange) {
        exchange.readJson(json, body -> sendRows(exchange, operations, ReadRequest.parse(body)));
    }

    /** As Arrow if the request's Accept names it, and otherwise as JSON. */
    static void sendRows(Exchange exchange, Operations operations, ReadRequest request) {
        if (MediaType.isAskedFor(
                ResultFormat.ARROW_MEDIA_TYPE, exchange.request().headers())) {
            exchange.stream(
                    ResultFormat.ARROW_MEDIA_TYPE, operations.query(exchange.actor(), request.as(ResultFormat.ARROW)));
        } else {
            exchange.stream(Exchange.JSON, operations.query(exchange.actor(), request));
        }
    }

    private void mutate(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.mutate(exchange.sender(), ChangeRequest.parse(body)), exchange::json));
    }

    private void transact(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.transact(exchange.sender(), TransactionRequest.parse(body)), exchange::json));
    }

    private void export(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.stream(
                        MediaType.NDJSON.accepted().getFirst(),
                        operations.export(exchange.actor(), ExportRequest.parse(body))));
    }

    private void schema(Exchange exchange) {
        String branch = exchange.parameters("branch").get("branch");
        exchange.respond(
                operations.schema(exchange.actor(), branch == null ? null : Branches.orMain(branch)), exchange::json);
    }

    private void planSchema(Exchange exchange) {
        exchange.readJson(json, body -> {
            var request = SchemaRequest.parse(body);
            exchange.respond(
                    operations.planSchema(exchange.actor(), request.branch(), request.source()), exchange::json);
        });
    }

    private void applySchema(Exchange exchange) {
        exchange.readJson(json, body -> {
            var request = SchemaRequest.parse(body);
            exchange.acknowledge(
                    operations.applySchema(exchange.sender(), request.branch(), request.source(), request.dataLoss()),
                    exchange::json);
        });
    }
}
