package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.ENDLESS;
import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

class OverloadTest extends ServerFixture {
    private static final int CLIENTS = 1_000;

    @Test
    void aThousandConnectionsOfOneActorAllWriteAndReadTheirWrites() throws IOException {
        List<Client> clients = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) {
            clients.add(as("writer"));
        }
        for (int i = 0; i < CLIENTS; i++) {
            clients.get(i).sendPost("mutate", add("many" + i, i % 100));
        }
        Set<Object> commits = new HashSet<>();
        for (int i = 0; i < CLIENTS; i++) {
            commits.add(clients.get(i).reply().ok().at("commit", "graph_commit_id"));
            clients.get(i).sendPost("query", find("many" + i));
        }
        for (int i = 0; i < CLIENTS; i++) {
            assertThat(clients.get(i).reply().ok().at("rows")).isEqualTo(List.of(Map.of("slots", i % 100)));
        }
        assertThat(commits).hasSize(CLIENTS);
    }

    @Test
    void anActorPastItsShareIsToldToRetryWhileOthersAreServed() throws IOException {
        Server small = serverWith(Limits.defaults().with(Limit.READ_INFLIGHT_MAX, 4));
        for (int i = 0; i < 3; i++) {
            as("reader", small).sendPost("query", ENDLESS).head().ok();
        }
        Reply refused =
                as("reader", small).post("query", ENDLESS).refused(429, "too_many_requests", "read_inflight_max");
        assertThat(refused.headers()).containsEntry("Retry-After", "1");
        assertThat(refused.at("disposition", "action")).isEqualTo("retry");

        as("other", small).sendPost("query", ENDLESS).head().ok();
        as(null, small).get("/readyz").ok();
        as("writer", small).post("mutate", add("beside", 1)).ok();
    }

    @Test
    void aQueryThatOutgrowsWhatIsLeftOfTheLaneIsToldToRetry() throws IOException {
        Server small = serverWith(Limits.defaults().with(Limit.READ_BYTES_MAX, 1 << 20));
        String grouped = """
                {"query": "query q() { match { $a: Dock $b: Dock { slots: 1 } } return { $a.@id, $b.@id, count($a) } limit 1 }"}""";
        as("reader", small).post("query", grouped).ok();

        as("reader", small).sendPost("query", ENDLESS).head().ok();
        as("reader", small).post("query", grouped).refused(429, "too_many_requests", "read_bytes_max");
    }

    @Test
    void policyComesBeforeAdmissionAndARefusedWriteChangesNothing() throws IOException {
        Server full = serverWith(Limits.defaults()
                .with(Limit.WRITE_INFLIGHT_MAX, 0)
                .with(Limit.UPLOAD_INFLIGHT_MAX, 0)
                .with(Limit.INGRESS_BYTES_MAX, 0));
        String before = headCommit();
        as("reader", full).post("mutate", add("x", 1)).refused(403, "forbidden", "change");
        Client client = as("writer", full);
        client.post("mutate", add("x", 1)).refused(429, "too_many_requests", "write_inflight_max");
        client.post("load/ndjson", docks("x", 1)).refused(429, "too_many_requests", "upload_inflight_max");
        client.post("query", " ".repeat(10_000)).refused(429, "too_many_requests", "ingress_bytes_max");
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void anAdmittedWriteFinishesThoughItsClientLeaves() throws Exception {
        // Only this test holds the one write thread, so the load is admitted and still waiting when its client goes.
        Server narrow = serverWith(Limits.defaults().with(Limit.WRITE_THREADS, 1));
        var release = new CompletableFuture<Void>();
        narrow.engine().writes().shareOf("other").execute(release::join);
        String records = docks("left", 1);
        Client client = as("writer", narrow);
        client.sendHead("POST", "load/ndjson", "Content-Length: " + records.length(), "Expect: 100-continue")
                .head();
        client.send(records).close();
        as(null, narrow).get("/healthz").ok();

        release.complete(null);
        await(() -> narrow.engine().admission().inFlight() == 0);
        assertThat(as("reader").post("query", find("left0")).ok().at("row_count"))
                .isEqualTo(1);
    }

    @Test
    void shutdownRefusesNewWorkAndFinishesWhatWasAdmitted() throws Exception {
        Server leaving = serverWith(Limits.defaults());
        Client idle = as("reader", leaving);
        Client loader = as("writer", leaving);
        loader.sendHead("POST", "load/ndjson", "Transfer-Encoding: chunked", "Expect: 100-continue")
                .head();

        var stopped = CompletableFuture.supplyAsync(leaving::shutdown);
        Reply readiness;
        do {
            readiness = idle.get("/readyz");
        } while (readiness.status() == 200);
        assertThat(readiness.at("status")).isEqualTo("draining");
        assertThat(as("reader", leaving)
                        .post("query", find("d1"))
                        .refused(503, "service_unavailable", "shutting down")
                        .headers())
                .containsKey("Retry-After");

        loader.sendChunk(docks("last", 1)).sendChunk("").reply().ok();
        assertThat(stopped.get()).isTrue();
        assertThat(idle.isHungUpOn()).isTrue();
    }

    @Test
    void shutdownCutsOffWhatOutlastsItsGrace() throws IOException {
        Server leaving = serverWith(Limits.defaults().with(Limit.SHUTDOWN_GRACE_SECONDS, 1));
        Client stalled = as("reader", leaving);
        Reply head = stalled.sendPost("query", ENDLESS).head().ok();
        assertThat(leaving.shutdown()).isFalse();
        assertThatIOException().isThrownBy(() -> stalled.body(head));
    }
}
