package omnigraph.dataplane;

import io.vertx.core.http.HttpMethod;
import java.util.Map;
import omnigraph.async.AccessOperations;
import omnigraph.async.HostedGraph;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Grants;

/** The route at {@code /graphs/<id>/access}. */
record AccessRoutes(AccessOperations operations) {

    static void addTo(Routes routes, HostedGraph host) {
        routes.add(HttpMethod.GET, "/access", new AccessRoutes(new AccessOperations(host))::grants);
    }

    private void grants(Exchange exchange) {
        Map<String, String> given = exchange.parameters("branch", "target_branch");
        String target = given.get("target_branch");
        var question = new Grants.Question(
                exchange.actor(),
                exchange.caller().clientId(),
                exchange.graphId(),
                Branches.orMain(given.get("branch")),
                target == null ? null : Branches.orMain(target));
        exchange.respond(operations.grants(question), exchange::json);
    }
}
