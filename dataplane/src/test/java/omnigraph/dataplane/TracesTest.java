package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import omnigraph.admission.Limits;
import omnigraph.dataplane.monitor.Monitoring;
import org.junit.jupiter.api.Test;

class TracesTest extends MonitoredFixture {
    private static final String ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";
    private static final String SAMPLED = "4bf92f3577b34da6a3ce929d0e0e4736", PARENT = "00f067aa0ba902b7";
    private static final String UNSAMPLED = "0af7651916cd43dd8448eb211c80319c";

    /** The tags and lengths of a Span's fields trace_id and parent_span_id, in Protobuf. */
    private static final String TRACE_FIELD = "0a10", PARENT_FIELD = "2208";

    @Test
    void spansJoinTheCallersTraceAndHoldNoSecret() throws IOException {
        List<String> exports = new CopyOnWriteArrayList<>();
        HttpServer collector =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/v1/traces", post -> {
                    exports.add(post.getRequestHeaders().getFirst("Content-Type")
                            + new String(post.getRequestBody().readAllBytes(), ISO_8859_1));
                    post.sendResponseHeaders(200, -1);
                    post.close();
                });
        collector.start();
        closing(() -> collector.stop(0));
        Server at = tracing(Map.of(
                ENDPOINT, "http://127.0.0.1:" + collector.getAddress().getPort(), "OTEL_BSP_SCHEDULE_DELAY", "20"));

        Client reader = as("reader", at);
        reader.get("/readyz").ok();
        reader.get("branches", "traceparent: 00-%s-%s-00".formatted(UNSAMPLED, PARENT))
                .ok();
        reader.get("schema?branch=in-the-query", "traceparent: malformed");
        reader.post(
                        "query",
                        find("in-the-body"),
                        "traceparent: 00-%s-%s-01".formatted(SAMPLED, PARENT),
                        "X-Request-Id: asked-7")
                .ok();
        while (exports.stream().noneMatch(export -> export.contains("asked-7"))) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        }

        assertThat(String.join("", exports))
                .startsWith("application/x-protobuf")
                .contains(bytes(TRACE_FIELD + SAMPLED), bytes(PARENT_FIELD + PARENT))
                .contains("POST /graphs/{}/query", "GET /graphs/{}/schema", "enduser.id", "not_found")
                .doesNotContain(bytes(UNSAMPLED), "readyz", "in-the-query", "in-the-body", "Bearer");
    }

    @Test
    void badSettingsAreRefusedWithoutBeingRepeated() {
        assertThatThrownBy(() -> tracing(Map.of(ENDPOINT, "not a URL"))).hasMessageContaining("OTEL_");
        assertThatThrownBy(
                        () -> tracing(Map.of(ENDPOINT, "http://127.0.0.1:1", "OTEL_EXPORTER_OTLP_HEADERS", "hunter2")))
                .hasMessageContaining("headers")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void everyAnswerHasARequestIdAndAFitOneIsKept() throws IOException {
        Client client = as(null);
        assertThat(List.of(
                        idOf(client),
                        idOf(client),
                        idOf(client, "X-Request-Id: two words"),
                        idOf(client, "X-Request-Id: " + "x".repeat(129))))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[0-9a-f]{24}"));
        assertThat(idOf(client, "X-Request-Id: mine-1")).isEqualTo("mine-1");
    }

    private static String idOf(Client client, String... headers) throws IOException {
        client.get("schema", headers);
        return client.requestId;
    }

    private Server tracing(Map<String, String> environment) {
        return serving(listening(new Monitoring(null, false, environment), Limits.defaults(), null));
    }

    private static String bytes(String hex) {
        return new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    }
}
