package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;
import static io.vertx.core.http.HttpMethod.PUT;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import omnigraph.async.HostedGraph;
import omnigraph.async.Sender;
import omnigraph.async.blob.BlobChange;
import omnigraph.async.blob.BlobOperations;
import omnigraph.async.blob.BlobRequest;
import omnigraph.async.blob.EntityTags;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.stream.BlobResponse;
import omnigraph.stream.Caching;

/** The routes at {@code /graphs/<id>/blob}. */
final class BlobRoutes {
    private static final String PATH = "/blob";

    private final BlobOperations blobs;

    private BlobRoutes(BlobOperations blobs) {
        this.blobs = blobs;
    }

    static Routes addTo(Routes routes, HostedGraph host) {
        var blob = new BlobRoutes(new BlobOperations(host));
        new SignedBlobRoutes(blob.blobs).addTo(routes);
        return routes.add(GET, PATH, blob::read)
                .add(HEAD, PATH, blob::read)
                .add(PUT, PATH, blob::put)
                .add(DELETE, PATH, blob::clear);
    }

    private void read(Exchange exchange) {
        Map<String, String> given = exchange.parameters("entity", "type", "id", "property", "branch", "snapshot");
        Target target = Target.of(given.get("branch"), given.get("snapshot"));
        Caching caching = target instanceof Target.Pinned ? Caching.AT_COMMIT : Caching.AT_HEAD;
        exchange.respond(
                blobs.open(exchange.actor(), target, selector(given)),
                blob -> BlobResponse.send(exchange.request(), blob, caching).onFailure(exchange::fail));
    }

    private void put(Exchange exchange) {
        HttpServerRequest http = exchange.request();
        BlobRequest request = writeRequest(exchange);
        // What curl -C sends. Ignoring it would store the tail of a file as the whole.
        if (http.headers().contains(HttpHeaders.CONTENT_RANGE)) {
            throw GraphException.invalidInput("an upload cannot be resumed: send all of it, without Content-Range");
        }
        Sender sender = exchange.sender();
        var content = new BlobOperations.Content(
                exchange.body().stream(), exchange.body().declaredLength(), http.getHeader(HttpHeaders.CONTENT_TYPE));
        exchange.acknowledge(blobs.put(sender, request, content), change -> acknowledge(exchange, change));
    }

    private void clear(Exchange exchange) {
        exchange.acknowledge(blobs.clear(exchange.sender(), writeRequest(exchange)), exchange::json);
    }

    private static void acknowledge(Exchange exchange, BlobChange change) {
        if (change.etag() != null) {
            exchange.response().putHeader(HttpHeaders.ETAG, EntityTags.quote(change.etag()));
        }
        exchange.json(change);
    }

    private static BlobRequest writeRequest(Exchange exchange) {
        Map<String, String> given = exchange.parameters("entity", "type", "id", "property", "branch");
        return BlobRequest.of(
                selector(given),
                given.get("branch"),
                BlobResponse.header(exchange.request(), HttpHeaders.IF_MATCH),
                BlobResponse.header(exchange.request(), HttpHeaders.IF_NONE_MATCH));
    }

    static BlobSelector selector(Map<String, String> given) {
        return new BlobSelector(
                required(given, "entity"), required(given, "type"), required(given, "id"), required(given, "property"));
    }

    private static String required(Map<String, String> given, String name) {
        String value = given.get(name);
        if (value == null) {
            throw GraphException.invalidInput("the query parameter '" + name
                    + "' is missing; a Blob is named like ?entity=node&type=Film&id=metropolis&property=video");
        }
        return value;
    }
}
