package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.Map;
import java.util.function.Consumer;
import omnigraph.async.Chunk;
import omnigraph.async.HostedGraph;
import omnigraph.async.LoadData;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.ReadRequest;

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
                .add(POST, "/query", graph::query)
                .add(POST, "/mutate", graph::mutate)
                .add(POST, "/load/ndjson", graph::load)
                .add(POST, "/export", graph::export)
                .add(GET, "/schema", graph::schema);
        return BlobRoutes.addTo(routes, host);
    }

    private void query(Exchange exchange) {
        withJson(
                exchange,
                body -> exchange.stream(
                        operations.query(exchange.actor(), ReadRequest.parse(body)),
                        piece -> send(exchange.response(), Exchange.JSON, piece)));
    }

    private void mutate(Exchange exchange) {
        withJson(
                exchange,
                body -> exchange.respond(
                        operations.mutate(exchange.actor(), ChangeRequest.parse(body)), exchange::json));
    }

    private void load(Exchange exchange) {
        Map<String, String> given = exchange.parameters("branch", "from", "mode");
        var request = LoadRequest.of(given.get("branch"), given.get("from"), given.get("mode"));
        MediaType.NDJSON.check(exchange.request().headers());
        var data = new LoadData.Remote(exchange.body(), exchange.declaredLength());
        exchange.respond(operations.load(exchange.actor(), request, data), exchange::json);
    }

    private void export(Exchange exchange) {
        withJson(
                exchange,
                body -> exchange.stream(
                        operations.export(exchange.actor(), ExportRequest.parse(body)),
                        piece -> send(
                                exchange.response(), MediaType.NDJSON.accepted().getFirst(), piece)));
    }

    private void schema(Exchange exchange) {
        exchange.parameters();
        exchange.respond(operations.schema(exchange.actor()), exchange::json);
    }

    private void withJson(Exchange exchange, Consumer<byte[]> then) {
        // Refused, because ignoring ?branch= would send a write to main.
        exchange.parameters();
        json.check(exchange.request().headers());
        exchange.readBody(then);
    }

    /** Vert.x gives a response that is ended with its first piece a Content-Length, and sends any other in chunks. */
    private static Future<Void> send(HttpServerResponse response, CharSequence type, Chunk piece) {
        if (!response.headWritten()) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, type);
        }
        Buffer bytes = BufferInternal.buffer(Unpooled.wrappedBuffer(piece.bytes()));
        return piece.last() ? response.end(bytes) : response.write(bytes);
    }
}
