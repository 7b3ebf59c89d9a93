package omnigraph.dataplane;

import static java.util.Objects.requireNonNull;

import io.netty.util.AsciiString;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.async.Chunk;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.mcp.Body;
import omnigraph.mcp.Protocol;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Scope;
import omnigraph.mcp.Step;
import omnigraph.mcp.Visit;

/** {@code /mcp}: one message in, one out. Once its body has named the graph, a call goes the way of any request. */
final class McpRoute {
    static final String PATH = "/mcp";

    private static final AsciiString VERSION = AsciiString.cached("MCP-Protocol-Version");

    private final Protocol protocol = new Protocol(Release.version());
    private final Body health = Body.of(Release.health());
    private final Pipeline pipeline;
    private final GraphListRoutes graphs;

    McpRoute(Pipeline pipeline, GraphListRoutes graphs) {
        this.pipeline = pipeline;
        this.graphs = graphs;
    }

    Routes routes() {
        return new Routes().add(HttpMethod.POST, PATH, this::receive);
    }

    private void receive(Exchange exchange) {
        Map<String, String> given = exchange.parameters("graph", "read_only");
        var scope = new Scope(given.get("graph"), QueryString.flag(given, "read_only"));
        String version = Contract.atMostOnce(exchange.request().headers(), VERSION);
        if (version != null && !Protocol.VERSIONS.contains(version)) {
            throw GraphException.invalidInput(VERSION + " must be one of " + String.join(", ", Protocol.VERSIONS));
        }
        pipeline.mounts().json().check(exchange.request().headers());
        exchange.body().collect(Limit.JSON_BODY_MAX_BYTES, body -> {
            Step step = protocol.read(body, scope);
            exchange.onLoop(() -> take(step, exchange));
        });
    }

    private void take(Step step, Exchange exchange) {
        switch (step) {
            // No replica knows another's requests, so it is hanging up that cancels one.
            case Step.Notice _ -> exchange.response().setStatusCode(202).end();
            case Step.Malformed(Wire response) -> {
                exchange.response().setStatusCode(400);
                exchange.json(response);
            }
            case Step.Answer(String name, Wire response) -> {
                exchange.trail().calls(name);
                send(Uni.createFrom().item(response), exchange);
            }
            case Step.Refusal(Reply reply, GraphException cause) -> {
                answerThrough(reply, exchange);
                throw cause;
            }
            case Step.Health(Reply reply) -> take(new Step.Answer(reply.name(), reply.success(health)), exchange);
            case Step.Discovery(Reply reply) -> {
                answerThrough(reply, exchange);
                pipeline.onceAbreast(
                        exchange,
                        () -> send(graphs.discovery(exchange).map(list -> reply.success(Body.of(list))), exchange));
            }
            case Step.Call call -> {
                answerThrough(call.reply(), exchange);
                pipeline.toGraph(call.graph(), exchange, graph -> run(call, graph, exchange));
            }
        }
    }

    private static void answerThrough(Reply reply, Exchange exchange) {
        exchange.trail().calls(reply.name());
        exchange.wrapRefusals(reply::refusal);
    }

    private static void run(Step.Call call, Mounts.Mount graph, Exchange exchange) {
        Visit visit = requireNonNull(graph.venue())
                .visit(exchange.sender(), exchange.caller().clientId());
        new MinCommit(requireNonNull(graph.host()).graph().hosting()).run(exchange, _ -> {
            if (call.writes()) {
                exchange.acknowledge(call.run(visit), exchange::json);
            } else {
                send(call.run(visit), exchange);
            }
        });
    }

    /** As a stream of one piece, so that a client that leaves stops the read. */
    private static void send(Uni<Wire> response, Exchange exchange) {
        exchange.stream(
                Exchange.JSON,
                response.map(message -> new Chunk(message.toJson(), true)).toMulti());
    }
}
