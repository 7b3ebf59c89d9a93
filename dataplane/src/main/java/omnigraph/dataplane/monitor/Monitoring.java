package omnigraph.dataplane.monitor;

import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server reports.
 *
 * @param metrics where to serve {@code /metrics}, or null for nowhere
 * @param environment its {@code OTEL_} variables say where traces go, if anywhere
 */
public record Monitoring(@Nullable InetSocketAddress metrics, boolean accessLog, Map<String, String> environment) {
    public static final Monitoring NONE = new Monitoring(null, false, Map.of());

    boolean wantsTraces() {
        return !environment.getOrDefault("OTEL_EXPORTER_OTLP_ENDPOINT", "").isBlank()
                || !environment
                        .getOrDefault("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
                        .isBlank();
    }
}
