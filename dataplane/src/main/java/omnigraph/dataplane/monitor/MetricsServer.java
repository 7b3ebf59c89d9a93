package omnigraph.dataplane.monitor;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import omnigraph.compiler.error.GraphException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /metrics}, on a port of its own: it takes no credential, and what exposes the API does not expose it. */
final class MetricsServer {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsServer.class);
    private static final int IDLE_SECONDS = 120;

    private MetricsServer() {}

    /** Returns the port. It closes with Vert.x. */
    static int listen(Vertx vertx, InetSocketAddress address, Callable<String> scrape) {
        try {
            return vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_SECONDS))
                    .requestHandler(request -> answer(request, vertx, scrape))
                    .listen(address.getPort(), address.getHostString())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            throw GraphException.invalidInput("cannot serve metrics on %s:%d: %s"
                    .formatted(address.getHostString(), address.getPort(), e.getMessage()));
        }
    }

    private static void answer(HttpServerRequest request, Vertx vertx, Callable<String> scrape) {
        if (!request.method().equals(HttpMethod.GET) || !"/metrics".equals(request.path())) {
            request.response().setStatusCode(404).end("This port serves only GET /metrics.\n");
            return;
        }
        vertx.executeBlocking(scrape)
                .onSuccess(text -> request.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(text))
                .onFailure(failure -> {
                    LOG.error("The metrics could not be gathered", failure);
                    request.response().setStatusCode(500).end();
                });
    }
}
