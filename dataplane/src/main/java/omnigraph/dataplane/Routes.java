package omnigraph.dataplane;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Handlers by path and method. Filled before the server listens, and only read after. */
final class Routes {
    private final Map<String, Map<HttpMethod, Consumer<Exchange>>> byPath = new HashMap<>();

    /** A handler runs on the event loop. What it throws becomes the error response. */
    Routes add(HttpMethod method, String path, Consumer<Exchange> handler) {
        byPath.computeIfAbsent(path, _ -> new LinkedHashMap<>()).put(method, handler);
        return this;
    }

    void dispatch(String path, Exchange exchange) {
        HttpMethod method = exchange.request().method();
        Map<HttpMethod, Consumer<Exchange>> byMethod = byPath.get(path);
        if (byMethod == null) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "no route is at " + exchange.request().path() + "; routes look like /graphs/GRAPH/query");
        }
        Consumer<Exchange> handler = byMethod.get(method);
        if (handler == null) {
            String allowed = byMethod.keySet().stream().map(HttpMethod::name).collect(Collectors.joining(", "));
            exchange.response().putHeader(HttpHeaders.ALLOW, allowed);
            throw new GraphException(ErrorCode.METHOD_NOT_ALLOWED, "this route takes " + allowed + ", not " + method);
        }
        handler.accept(exchange);
    }
}
