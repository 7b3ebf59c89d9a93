package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.Test;

class MetricsTest extends MonitoredFixture {
    private static final String COMMITS = "omnigraph_commits_total{graph=\"bikes\"}";

    @Test
    void countsRequestsCommitsAndRefusals() throws Exception {
        Server at = serving(listening(METRICS, Limits.defaults().with(Limit.UPLOAD_INFLIGHT_MAX, 0), null));
        double commits = scrape(at).get(COMMITS);
        Client writer = as("writer", at);
        writer.post("query", find("d1")).ok();
        writer.post("query", find("d2")).ok();
        writer.post("mutate", add("counted", 1)).ok();
        writer.get("commits/" + headCommit()).ok();
        assertThat(writer.post("load/ndjson", "{}").status()).isEqualTo(429);
        writer.get("/healthz").ok();

        Map<String, Double> samples = scrape(at);
        assertThat(samples)
                .containsEntry(requests("POST", "/graphs/{}/query", 200), 2.0)
                .containsEntry(requests("GET", "/graphs/{}/commits/{}", 200), 1.0)
                .containsEntry(requests("POST", "/graphs/{}/load/ndjson", 429), 1.0)
                .containsEntry("omnigraph_admission_refusals_total{lane=\"upload\"}", 1.0)
                .containsEntry(COMMITS, commits + 1)
                .containsEntry("omnigraph_http_connections", 1.0)
                .containsEntry("omnigraph_ready", 1.0)
                .containsKeys("omnigraph_pool_tasks{pool=\"read\"}", "jvm_threads_live_threads");
        assertThat(samples.keySet()).anyMatch(name -> name.matches("omnigraph_http_requests_seconds_bucket.*le=.*"));
    }

    @Test
    void aClientThatLeavesIsCountedOnce() throws Exception {
        Server at = serving(listening(METRICS, Limits.defaults(), null));
        try (Client reader = as("reader", at)) {
            reader.sendPost("query", TestServer.ENDLESS).head().ok();
            assertThat(scrape(at)).containsEntry("omnigraph_admission_in_flight{lane=\"read\"}", 1.0);
        }
        String left = requests("POST", "/graphs/{}/query", 499);
        while (!scrape(at).containsKey(left)) {
            Thread.sleep(5);
        }
        assertThat(scrape(at)).containsEntry(left, 1.0).doesNotContainKey(requests("POST", "/graphs/{}/query", 200));
    }

    @Test
    void noLabelComesFromARequest() throws IOException {
        Server at = serving(listening(METRICS, Limits.defaults(), null));
        Client reader = as("reader", at);
        reader.get("/invented");
        reader.get("/graphs/invented/schema");
        reader.get("invented");
        reader.get("commits/invented");
        reader.get("schema?branch=invented");
        reader.sendHead("INVENTED", "query").reply();
        reader.sendHead("INVENTED", "/healthz").reply();
        assertThat(scrape(at).keySet())
                .contains(requests("none", "none", 404), requests("none", "none", 405))
                .noneMatch(name -> name.matches("(?i).*(invented|reader).*"));
    }

    @Test
    void metricsAreServedOnlyWhereAskedFor() throws IOException {
        assertThat(server.metricsPort()).isEmpty();
        Server at = serving(listening(METRICS, Limits.defaults(), null));
        assertThat(as("reader", at).get("/metrics").status()).isEqualTo(404);
        Client scraper = closing(new Client(at.metricsPort().orElseThrow(), "reader"));
        assertThat(scraper.get("schema").status()).isEqualTo(404);

        var taken = new Monitoring(InetSocketAddress.createUnresolved("127.0.0.1", at.port()), false, Map.of());
        assertThatThrownBy(() -> listening(taken, Limits.defaults(), null))
                .hasMessageContaining("cannot serve metrics on 127.0.0.1:" + at.port());
    }

    @Test
    void theManualNamesEveryMetric() throws IOException {
        Root store = TestStore.AZURE.freshRoot();
        Server at = serving(listening(METRICS, Limits.defaults(), store));
        assertThat(store.objects().size("absent")).isEmpty();
        as(null, at).get("/healthz").ok();
        String manual = Files.readString(Path.of(System.getProperty("project.root"), "docs/monitoring.md"));
        assertThat(Pattern.compile("omnigraph_\\w+").matcher(manual).results().map(MatchResult::group))
                .containsAll(scrape(at).keySet().stream()
                        .filter(name -> name.startsWith("omnigraph_"))
                        .map(name -> name.replaceFirst("(_bucket|_count|_sum|_max)?(\\{.*)?$", ""))
                        .toList());
    }

    private static String requests(String method, String route, int status) {
        return "omnigraph_http_requests_seconds_count{method=\"%s\",route=\"%s\",status=\"%d\"}"
                .formatted(method, route, status);
    }
}
