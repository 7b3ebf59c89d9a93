package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Handlers by path and method. Filled before the server listens, and only read after. */
final class Routes {
    private final Map<String, Map<HttpMethod, Consumer<Exchange>>> byPath = new HashMap<>();
    private final List<Template> templates = new ArrayList<>();

    private Prelude prelude = (exchange, handler) -> handler.accept(exchange);

    /** Comes before every handler, and calls it, at once or later. */
    interface Prelude {
        void run(Exchange exchange, Consumer<Exchange> handler);
    }

    /** {@code {}} in a path stands for any one segment. */
    record Route(HttpMethod method, String path) {}

    private record Template(HttpMethod method, String before, String after, BiConsumer<Exchange, String> handler) {
        String path() {
            return before + "{}" + after;
        }

        @Nullable
        String segmentIn(String path) {
            int end = path.length() - after.length();
            boolean matches = end > before.length() && path.startsWith(before) && path.endsWith(after);
            return matches && path.indexOf('/', before.length(), end) < 0 ? path.substring(before.length(), end) : null;
        }
    }

    /** A handler runs on the event loop. What it throws becomes the error response. */
    Routes add(HttpMethod method, String path, Consumer<Exchange> handler) {
        byPath.computeIfAbsent(path, _ -> new LinkedHashMap<>()).put(method, handler);
        return this;
    }

    /** For the paths that have one more segment between these two texts. The handler gets it decoded. */
    Routes add(HttpMethod method, String before, String after, BiConsumer<Exchange, String> handler) {
        templates.add(new Template(method, before, after, handler));
        return this;
    }

    Routes after(Prelude first) {
        prelude = first;
        return this;
    }

    /** Every route, with {@code prefix} before its path. */
    Stream<Route> list(String prefix) {
        return Stream.concat(
                byPath.entrySet().stream()
                        .flatMap(path -> path.getValue().keySet().stream()
                                .map(method -> new Route(method, prefix + path.getKey()))),
                templates.stream().map(template -> new Route(template.method, prefix + template.path())));
    }

    void dispatch(String path, Exchange exchange) {
        HttpMethod method = exchange.request().method();
        Map<HttpMethod, Consumer<Exchange>> byMethod = byPath.getOrDefault(path, Map.of());
        if (byMethod.containsKey(method)) {
            exchange.trail().reached(path);
        } else {
            byMethod = withTemplates(byMethod, path);
        }
        if (byMethod.isEmpty()) {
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
        prelude.run(exchange, handler);
    }

    static String decode(String segment) {
        if (segment.indexOf('%') < 0) {
            return segment;
        }
        try {
            return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw GraphException.invalidInput("the path has a malformed % escape");
        }
    }

    private Map<HttpMethod, Consumer<Exchange>> withTemplates(Map<HttpMethod, Consumer<Exchange>> exact, String path) {
        Map<HttpMethod, Consumer<Exchange>> all = new LinkedHashMap<>(exact);
        for (Template template : templates) {
            String segment = template.segmentIn(path);
            if (segment != null) {
                all.putIfAbsent(template.method, exchange -> {
                    exchange.trail().reached(template.path());
                    template.handler.accept(exchange, decode(segment));
                });
            }
        }
        return all;
    }
}
