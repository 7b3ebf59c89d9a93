package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.core.JsonGenerator;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.util.Locale;
import omnigraph.async.cluster.ClusterOperations;
import omnigraph.async.wire.Wire;
import omnigraph.cluster.Serving;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** {@code /graphs} and {@code /graphs/discovery}. Only a cluster has a policy that can grant {@code graph_list}. */
record GraphListRoutes(Mounts mounts, @Nullable ClusterOperations cluster) {
    static final String ALL = "/graphs", DISCOVERY = "/graphs/discovery";

    void addTo(Routes routes) {
        routes.add(GET, ALL, this::list).add(GET, DISCOVERY, this::discover);
    }

    private Uni<Boolean> mayList(Exchange exchange) {
        return cluster == null ? Uni.createFrom().item(false) : cluster.mayList(exchange.actor());
    }

    private void list(Exchange exchange) {
        exchange.parameters();
        exchange.respond(mayList(exchange), allowed -> {
            if (!allowed) {
                throw new GraphException(
                        ErrorCode.FORBIDDEN,
                        "this needs the action graph_list; " + DISCOVERY + " lists the graphs that you may use");
            }
            exchange.json(json -> {
                json.writeArrayFieldStart("graphs");
                for (Mounts.Mount graph : mounts.all()) {
                    Wire.write(json, fields -> describe(graph, fields));
                }
                json.writeEndArray();
            });
        });
    }

    private void discover(Exchange exchange) {
        exchange.parameters();
        exchange.respond(discovery(exchange), exchange::json);
    }

    Uni<Wire> discovery(Exchange exchange) {
        return mayList(exchange).map(seesAll -> json -> {
            json.writeStringField("visibility", "granted");
            json.writeStringField("actor_id", exchange.actor());
            Wire.writeOptional(json, "client_id", exchange.caller().clientId());
            json.writeArrayFieldStart("graphs");
            for (Mounts.Mount graph : mounts.all()) {
                if (seesAll || graph.gate().hasGrant(exchange.actor())) {
                    json.writeStartObject();
                    json.writeStringField("graph_id", graph.id());
                    json.writeStringField("display_name", graph.id());
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
        });
    }

    private static void describe(Mounts.Mount graph, JsonGenerator json) throws IOException {
        Serving.Failure failure = graph.failure();
        json.writeStringField("graph_id", graph.id());
        json.writeStringField("uri", Pipeline.GRAPHS + graph.id());
        json.writeStringField("state", failure == null ? "ready" : "blocked");
        json.writeBooleanField("read_available", failure == null);
        json.writeBooleanField("write_available", failure == null);
        json.writeStringField("action", failure == null ? "none" : "apply_correction_or_restart");
        Wire.writeOptional(
                json, "failure", failure == null ? null : failure.name().toLowerCase(Locale.ROOT));
    }
}
