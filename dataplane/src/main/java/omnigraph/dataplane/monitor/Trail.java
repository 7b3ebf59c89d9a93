package omnigraph.dataplane.monitor;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Locale;
import omnigraph.async.wire.Problem;
import org.jspecify.annotations.Nullable;
import org.slf4j.spi.LoggingEventBuilder;

/** What has become known of one request. It belongs to that request's event loop. */
public final class Trail {
    /** As nginx has it: the connection closed before the answer was whole, through no failure of the server's. */
    private static final int CLIENT_LEFT = 499;

    final HttpServerRequest request;
    final CharSequence id;
    private final List<Observer> observers;

    @Nullable
    String actor;

    @Nullable
    String graph;

    /** A template, below the graph if there is one. Null if the request was refused before it reached a route. */
    @Nullable
    String route;

    /** Whether the body named the work, so that the route is not below the graph and a 200 may hold a refusal. */
    boolean isCall;

    Traces.@Nullable Open span;

    /** Zero until the end. */
    int status;

    long nanos;

    private long startedAt;
    private boolean isWhole;
    private @Nullable Problem problem;

    Trail(HttpServerRequest request, CharSequence id, List<Observer> observers) {
        this.request = request;
        this.id = id;
        this.observers = observers;
        if (!observers.isEmpty()) {
            startedAt = System.nanoTime();
            request.response().endHandler(_ -> end()).closeHandler(_ -> end());
            observers.forEach(observer -> observer.begun(this));
        }
    }

    public void sentBy(@Nullable String caller) {
        actor = caller;
    }

    public void about(String graphId) {
        graph = graphId;
    }

    public void reached(String template) {
        route = template;
    }

    /** For a route whose body names the work. {@code name} must be one of few. */
    public void calls(String name) {
        route = route + "#" + name;
        isCall = true;
    }

    /** For a gRPC call, whose path names the work and whose body the graph. */
    public void markGrpc() {
        isCall = true;
    }

    /** For a response that is about to end without saying so. */
    public void markWhole() {
        isWhole = true;
    }

    public void failed(Problem failure) {
        problem = failure;
    }

    /** Whoever replaces the response's close handler calls this from theirs. Only the first call counts. */
    public void end() {
        if (status != 0 || observers.isEmpty()) {
            return;
        }
        HttpServerResponse response = request.response();
        if (problem != null && (isCall || !response.ended())) {
            status = problem.status();
        } else {
            status = isWhole || response.ended() ? response.getStatusCode() : CLIENT_LEFT;
        }
        nanos = System.nanoTime() - startedAt;
        observers.forEach(observer -> observer.ended(this));
    }

    /** Says which request a log entry is about. */
    public LoggingEventBuilder identify(LoggingEventBuilder entry) {
        entry = entry.addKeyValue("request_id", id);
        entry = actor == null ? entry : entry.addKeyValue("actor", actor);
        entry = span == null ? entry : entry.addKeyValue("trace_id", span.traceId());
        entry = entry.addKeyValue("method", request.method().name()).addKeyValue("path", path());
        entry = isCall && route != null ? entry.addKeyValue("route", route) : entry;
        return isCall && graph != null ? entry.addKeyValue("graph", graph) : entry;
    }

    String path() {
        return String.valueOf(request.path());
    }

    /** Probes come every second, and would bury the rest. */
    boolean isProbe() {
        return "/healthz".equals(request.path()) || "/readyz".equals(request.path());
    }

    /** Only the kind of failure, since a message may quote the request's body. */
    public @Nullable String error() {
        return problem == null ? null : problem.code().name().toLowerCase(Locale.ROOT);
    }

    boolean isBelowAGraph() {
        return graph != null && !isCall;
    }

    static String wholeRoute(boolean isOfAGraph, String route) {
        return isOfAGraph ? "/graphs/{}" + route : route;
    }
}
