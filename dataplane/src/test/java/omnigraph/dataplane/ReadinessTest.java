package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.Test;

class ReadinessTest extends MonitoredFixture {
    @Test
    void isAliveButNotReadyWhileItsGraphsLoad() throws IOException {
        Server at = listening(Monitoring.NONE, Limits.defaults(), null);
        Client reader = as("reader", at);
        reader.get("/healthz").ok();
        Reply loading = reader.get("/readyz");
        assertThat(loading.status()).isEqualTo(503);
        assertThat(loading.body())
                .contains("\"status\":\"loading\"", "\"loading_graph_count\":1", "\"ready_graph_count\":0");
        reader.post("query", find("d1")).refused(503, "service_unavailable", "still opening");

        serving(at);
        assertThat(reader.get("/readyz").ok().at("status")).isEqualTo("serving");
        reader.post("query", find("d1")).ok();
    }

    @Test
    void followsTheStoreWithNoTrafficOfItsOwn() throws Exception {
        try (FaultProxy proxy = TestStore.AZURE.proxy()) {
            Root root = TestStore.AZURE.through(proxy, TestStore.AZURE.freshRoot());
            Server at = serving(listening(METRICS, Limits.defaults().with(Limit.STORE_OUTAGE_SECONDS, 1), root));
            Client probe = as(null, at);
            for (Runnable outage :
                    List.<Runnable>of(proxy::cut, () -> proxy.always(_ -> true, new FaultProxy.Fault.Hang()))) {
                awaitReadiness(probe, 200);
                outage.run();
                Reply unready = awaitReadiness(probe, 503);
                assertThat(unready.at("status")).isEqualTo("blocked");
                assertThat(unready.at("store_reachable")).isEqualTo(false);
                probe.get("/healthz").ok();
                proxy.cut();
                proxy.restore();
            }
            awaitReadiness(probe, 200);
            assertThat(scrape(at))
                    .containsKey("omnigraph_store_requests_seconds_count{operation=\"head\",outcome=\"not_found\"}");
        }
    }

    private static Reply awaitReadiness(Client probe, int status) throws Exception {
        Reply reply = probe.get("/readyz");
        while (reply.status() != status) {
            Thread.sleep(20);
            reply = probe.get("/readyz");
        }
        return reply;
    }
}
