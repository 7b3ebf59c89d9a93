package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import omnigraph.async.HostedGraph;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.async.cluster.StoredQueryOperations;
import omnigraph.async.wire.Invocation;
import omnigraph.cluster.StoredQueries;
import omnigraph.compiler.error.GraphException;

/** {@code /queries}, under a graph. */
record StoredQueryRoutes(StoredQueryOperations stored, Operations operations, MediaType json) {
    static void addTo(Routes routes, HostedGraph host, StoredQueries queries, MediaType json) {
        var door = new StoredQueryRoutes(new StoredQueryOperations(host, queries), new LocalOperations(host), json);
        routes.add(GET, "/queries", door::list)
                .add(POST, "/queries/", "", (exchange, name) -> door.invoke(exchange, name, false))
                .add(POST, "/queries/", Contract.CONDITIONAL, (exchange, name) -> door.invoke(exchange, name, true));
    }

    private void list(Exchange exchange) {
        exchange.parameters();
        exchange.respond(stored.list(exchange.actor()), exchange::json);
    }

    private void invoke(Exchange exchange, String name, boolean conditional) {
        exchange.readJson(
                json,
                body -> exchange.respond(stored.find(exchange.actor(), name), query -> {
                    Invocation call = Invocation.parse(query, body);
                    if (query.mutation()) {
                        exchange.acknowledge(operations.mutate(exchange.sender(), call.asChange()), exchange::json);
                    } else if (conditional) {
                        throw GraphException.invalidInput(
                                "'%s' is a read, and only a mutation can be conditional".formatted(name));
                    } else {
                        GraphRoutes.sendRows(exchange, operations, call.asRead());
                    }
                }));
    }
}
