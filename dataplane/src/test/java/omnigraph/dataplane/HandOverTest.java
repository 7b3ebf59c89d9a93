package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

class HandOverTest extends ServerFixture {
    private static final int NEVER_SECONDS = 3600;

    @Test
    void failsReadinessButServesWhileABalancerNotices() throws Exception {
        Server leaving = serverWith(Limits.defaults().with(Limit.SHUTDOWN_DELAY_SECONDS, 3));
        Client probe = as(null, leaving);
        assertThat(probe.get("/readyz").ok().headers()).doesNotContainKey("Connection");

        var stopped = handOver(leaving);
        Reply readiness;
        do {
            readiness = probe.get("/readyz");
        } while (!readiness.headers().containsKey("Connection"));
        assertThat(readiness.status()).isEqualTo(503);
        assertThat(readiness.at("status")).isEqualTo("draining");
        probe.close();

        try (Client late = as("writer", leaving)) {
            assertThat(late.post("mutate", add("late", 1)).ok().headers()).containsEntry("Connection", "close");
        }
        assertThat(stopped.get()).isTrue();
    }

    @Test
    void doesNotWaitIfNobodyAsksForReadiness() throws Exception {
        Server leaving = serverWith(Limits.defaults()
                .with(Limit.SHUTDOWN_DELAY_SECONDS, NEVER_SECONDS)
                .with(Limit.SHUTDOWN_GRACE_SECONDS, NEVER_SECONDS));
        assertThat(leaving.handOver()).isTrue();
    }

    @Test
    void closesItsPortAndLetsEachConnectionEnd() throws Exception {
        Server leaving = serverWith(Limits.defaults());
        Client reused = as("reader", leaving), forgotten = as("reader", leaving), loader = as("writer", leaving);
        reused.post("query", find("d1")).ok();
        forgotten.post("query", find("d1")).ok();
        loader.sendHead("POST", "load/ndjson", "Transfer-Encoding: chunked", "Expect: 100-continue")
                .head();
        Client subscriber = as("reader", leaving);
        Reply feed = subscriber
                .sendHead("GET", "changes", "Accept: text/event-stream")
                .head()
                .ok();

        var stopped = handOver(leaving);
        await(() -> !accepts(leaving));
        assertThat(reused.post("query", find("d1")).ok().headers()).containsEntry("Connection", "close");
        assertThat(forgotten.isHungUpOn()).isTrue();

        assertThat(subscriber.body(feed)).contains("shutdown");
        assertThat(subscriber.isHungUpOn()).as("closed while the load goes on").isTrue();

        Reply loaded = loader.sendChunk(docks("last", 1)).sendChunk("").reply().ok();
        assertThat(loaded.headers()).containsEntry("Connection", "close");
        assertThat(stopped.get()).isTrue();
    }

    private static CompletableFuture<Boolean> handOver(Server server) {
        return CompletableFuture.supplyAsync(server::handOver, Thread.ofPlatform()::start);
    }

    private static boolean accepts(Server server) {
        try (var _ = new Client(server.port(), null)) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
