package omnigraph.cli.client;

import java.io.IOException;
import java.time.Duration;
import omnigraph.async.wire.Wire;
import omnigraph.cli.http.Connection;
import omnigraph.cli.http.Endpoint;
import omnigraph.cli.http.Request;
import omnigraph.cli.http.Response;
import omnigraph.cli.output.Body;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Deployment;
import org.jspecify.annotations.Nullable;

/** The routes of a server that are about no one graph, and the way to those that are. */
public final class ServerClient implements AutoCloseable {
    private static final String DEPLOYMENTS = "/cluster/deployments";

    private final Connection connection;
    private final @Nullable String actor;

    /** With an actor, the server refuses every request whose token is another's. */
    public ServerClient(Endpoint endpoint, @Nullable String actor) {
        this.connection = new Connection(endpoint);
        this.actor = actor;
    }

    public Body graphs(boolean catalog) {
        return body(Request.read("GET", catalog ? "/graphs" : "/graphs/discovery"));
    }

    public Body access(String graph, String branch, @Nullable String targetBranch) {
        return body(Request.read("GET", RemoteGraph.path(graph) + "/access")
                .parameter("branch", branch)
                .parameter("target_branch", targetBranch));
    }

    public Body plan(Deployment deployment, boolean allowDataLoss) {
        return body(Request.read("POST", "/cluster/plan")
                .json(proposal(deployment, allowDataLoss).toJson()));
    }

    public Body deploy(String id, Deployment deployment, boolean allowDataLoss) {
        return body(Request.write("POST", DEPLOYMENTS)
                .json(proposal(deployment, allowDataLoss)
                        .put("deployment_id", id)
                        .toJson()));
    }

    /** One deployment, or without an id the state of the ledger. */
    public Body deployment(@Nullable String id, Duration patience) {
        return body(Request.read("GET", id == null ? DEPLOYMENTS : DEPLOYMENTS + "/" + Request.escape(id))
                .waitingAtMost(patience));
    }

    Response stream(Request request) {
        return connection.call(request.header("Omnigraph-If-Actor", actor));
    }

    Body body(Request request) {
        try (Response response = stream(request)) {
            return Body.parse(response.readAllBytes());
        } catch (IOException e) {
            throw connection.lost(request, e);
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private static RequestJson proposal(Deployment deployment, boolean allowDataLoss) {
        return new RequestJson()
                .put(json -> Wire.writeField(json, "deployment", fields -> ClusterJson.writeFields(deployment, fields)))
                .put("allow_data_loss", allowDataLoss);
    }
}
