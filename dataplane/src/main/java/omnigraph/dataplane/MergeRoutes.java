package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import java.util.Map;
import omnigraph.async.HostedGraph;
import omnigraph.async.history.MergeOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.RevertRequest;

/** The routes that merge, find a merge base, and revert. */
record MergeRoutes(MergeOperations operations, MediaType json) {
    static void addTo(Routes routes, HostedGraph host, MediaType json) {
        var merges = new MergeRoutes(new MergeOperations(host), json);
        routes.add(POST, "/branches/merge", merges::merge)
                .add(POST, "/branches/merge" + Contract.CONDITIONAL, merges::merge)
                .add(GET, "/branches/merge-base", merges::base)
                .add(POST, "/commits/", "/revert", merges::revert)
                .add(POST, "/commits/", "/revert" + Contract.CONDITIONAL, merges::revert);
    }

    private void merge(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.merge(exchange.sender(), MergeRequest.parse(body)), exchange::json));
    }

    private void base(Exchange exchange) {
        Map<String, String> given = exchange.parameters("source", "target");
        exchange.respond(
                operations.base(
                        exchange.actor(),
                        Branches.orMain(QueryString.required(given, "source")),
                        Branches.orMain(given.get("target"))),
                exchange::json);
    }

    private void revert(Exchange exchange, String id) {
        exchange.readJson(
                json,
                body -> exchange.acknowledge(
                        operations.revert(exchange.sender(), RevertRequest.parse(id, body)), exchange::json));
    }
}
