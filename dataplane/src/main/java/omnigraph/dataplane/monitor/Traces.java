package omnigraph.dataplane.monitor;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.vertx.core.MultiMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Release;

/** One server span for each request but a probe. The SDK queues them, and drops what a collector does not take. */
final class Traces implements Observer {
    private static final int FLUSH_SECONDS = 3;

    private static final Map<String, String> DEFAULTS = Map.of(
            "otel.service.name", "omnigraph",
            "otel.propagators", "tracecontext",
            "otel.exporter.otlp.protocol", "http/protobuf",
            "otel.metrics.exporter", "none",
            "otel.logs.exporter", "none");

    private static final TextMapGetter<MultiMap> HEADERS =
            (headers, name) -> headers == null ? null : headers.get(name);

    /** Keeps the library's types out of {@link Trail}. */
    record Open(Span span) {
        String traceId() {
            return span.getSpanContext().getTraceId();
        }
    }

    private final OpenTelemetrySdk sdk;
    private final Tracer tracer;
    private final TextMapPropagator propagator;

    private Traces(OpenTelemetrySdk sdk) {
        this.sdk = sdk;
        tracer = sdk.getTracer("omnigraph", Release.version());
        propagator = sdk.getPropagators().getTextMapPropagator();
    }

    static Observer open(Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        environment.forEach((name, value) -> {
            if (name.startsWith("OTEL_") && !value.isBlank()) {
                settings.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value);
            }
        });
        try {
            return new Traces(AutoConfiguredOpenTelemetrySdk.builder()
                    .addPropertiesSupplier(() -> settings)
                    .disableShutdownHook()
                    .build()
                    .getOpenTelemetrySdk());
        } catch (ConfigurationException e) {
            // What follows an equals sign may be the collector's credential.
            String reason = String.valueOf(e.getMessage()).replaceFirst("(?s)=.*", "");
            throw GraphException.invalidInput("the OTEL_ variables cannot be used: " + reason);
        }
    }

    @Override
    public void begun(Trail trail) {
        if (!trail.isProbe()) {
            trail.span = new Open(tracer.spanBuilder("HTTP")
                    .setSpanKind(SpanKind.SERVER)
                    .setParent(propagator.extract(Context.root(), trail.request.headers(), HEADERS))
                    .startSpan());
        }
    }

    @Override
    public void ended(Trail trail) {
        if (trail.span instanceof Open(Span span) && span.isRecording()) {
            describe(span, trail);
            span.end();
        }
    }

    @Override
    public void close() {
        sdk.shutdown().join(FLUSH_SECONDS, TimeUnit.SECONDS);
    }

    private static void describe(Span span, Trail trail) {
        String method = trail.request.method().name();
        if (trail.route != null) {
            String route = Trail.wholeRoute(trail.isBelowAGraph(), trail.route);
            span.updateName(method + " " + route).setAttribute("http.route", route);
        }
        span.setAttribute("http.request.method", method)
                .setAttribute("http.response.status_code", trail.status)
                .setAttribute("url.scheme", trail.request.isSSL() ? "https" : "http")
                .setAttribute("url.path", trail.path())
                .setAttribute("enduser.id", trail.actor)
                .setAttribute("error.type", trail.error())
                .setAttribute("omnigraph.graph", trail.graph)
                .setAttribute("omnigraph.request_id", trail.id.toString());
        if (trail.status >= 500) {
            span.setStatus(StatusCode.ERROR);
        }
    }
}
