package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import java.util.Map;
import omnigraph.async.HostedGraph;
import omnigraph.async.history.BranchOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.NewBranch;

/** The routes at {@code /graphs/<id>/branches} and {@code /graphs/<id>/commits}. */
record BranchRoutes(BranchOperations operations, MediaType json) {

    static Routes addTo(Routes routes, HostedGraph host, MediaType json) {
        var branches = new BranchRoutes(new BranchOperations(host), json);
        return routes.add(GET, "/branches", branches::list)
                .add(POST, "/branches", branches::create)
                .add(DELETE, "/branches/", "", branches::delete)
                .add(GET, "/commits", branches::commits)
                .add(GET, "/commits/", "", branches::commit)
                .add(DELETE, "/commits/", "", branches::drop)
                .add(POST, "/commits/", "/publish", branches::publish);
    }

    private void list(Exchange exchange) {
        boolean detailed = QueryString.flag(exchange.parameters("detailed"), "detailed");
        exchange.respond(operations.list(exchange.actor(), detailed), exchange::json);
    }

    private void create(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.create(exchange.sender(), NewBranch.parse(body)), exchange::jsonWithUri));
    }

    private void delete(Exchange exchange, String name) {
        exchange.parameters();
        exchange.acknowledge(operations.delete(exchange.sender(), Branches.orMain(name)), exchange::jsonWithUri);
    }

    private void commits(Exchange exchange) {
        Map<String, String> given = exchange.parameters("branch", "listing", "limit", "page_token");
        var request = CommitsRequest.of(
                given.get("branch"), given.get("listing"), given.get("limit"), given.get("page_token"));
        exchange.stream(Exchange.JSON, operations.commits(exchange.actor(), request));
    }

    private void commit(Exchange exchange, String id) {
        exchange.parameters();
        exchange.respond(operations.commit(exchange.actor(), id), exchange::json);
    }

    private void publish(Exchange exchange, String id) {
        exchange.parameters();
        exchange.acknowledge(operations.publish(exchange.sender(), id), exchange::json);
    }

    private void drop(Exchange exchange, String id) {
        exchange.parameters();
        exchange.acknowledge(
                operations.drop(exchange.sender(), id),
                _ -> exchange.response().setStatusCode(204).end());
    }
}
