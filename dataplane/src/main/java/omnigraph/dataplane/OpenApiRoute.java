package omnigraph.dataplane;

import com.google.common.base.Suppliers;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import omnigraph.async.Chunk;

/** {@code /openapi.json}. The document is made once, off the event loop, when it is first asked for. */
final class OpenApiRoute {
    private static final Supplier<CompletableFuture<byte[]>> DOCUMENT =
            Suppliers.memoize(() -> CompletableFuture.supplyAsync(OpenApiDocument::render));

    private OpenApiRoute() {}

    static Routes addTo(Routes routes) {
        return routes.add(HttpMethod.GET, "/openapi.json", OpenApiRoute::send);
    }

    private static void send(Exchange exchange) {
        exchange.stream(
                Exchange.JSON,
                Uni.createFrom()
                        .completionStage(DOCUMENT.get().copy())
                        .map(bytes -> new Chunk(bytes, true))
                        .toMulti());
    }
}
