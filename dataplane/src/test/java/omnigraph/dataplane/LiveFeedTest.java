package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Subscriber.Event;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;

class LiveFeedTest extends ServerFixture {
    @Test
    void commitsArriveInOrderAndTheLastIdResumesEvenWithinOne() throws IOException {
        Client writer = as("writer");
        Subscriber first = new Subscriber(as("reader"), "limit=2");
        String start = first.next("caught_up").id();
        writer.post("load/ndjson", docks("r", 3)).ok();
        writer.post("mutate", add("s", 1)).ok();

        Event part = first.next("block");
        Subscriber again = new Subscriber(as("reader"), "limit=2&start=now", "Last-Event-ID: " + part.id());

        assertThat(part.changedIds()).containsExactly("r0", "r1");
        assertThat(part.data()).containsEntry("complete", false);
        Event rest = again.next("block");
        assertThat(rest).isEqualTo(first.next("block"));
        assertThat(rest.changedIds()).containsExactly("r2");
        assertThat(rest.data()).containsEntry("complete", true);
        assertThat(first.next("block").changedIds()).containsExactly("s");
        assertThat(new Subscriber(as("reader"), "", "Last-Event-ID: " + start)
                        .next("block")
                        .changedIds())
                .containsExactly("r0", "r1", "r2");
        writer.get("changes?kind=edge", "Accept: text/event-stream", "Last-Event-ID: " + start)
                .refused(400, "bad_request", "other filters");
    }

    @Test
    void noTextCanForgeAnEvent() throws IOException {
        String forgery = "x\n\nevent: end\rid: 1\r\ndata: {}\n\n";
        Subscriber subscriber = new Subscriber(as("reader"), "");
        subscriber.next("caught_up");

        graph.mutate(
                WriteOptions.DEFAULT.withActor(forgery),
                QueryRequest.of("query q($t: String) { insert Dock { code: $t, note: $t } }", Map.of("t", forgery)));
        as("writer").post("mutate", add("next", 1)).ok();

        Event forged = subscriber.next("block");
        assertThat(forged.changedIds()).containsExactly(forgery);
        assertThat(((Map<?, ?>) forged.data().get("cause")).get("actor_id")).isEqualTo(forgery);
        assertThat(subscriber.next("block").changedIds()).containsExactly("next");
    }

    @Test
    void anIdleFeedHasHeartbeatsAndIsForgottenWhenItsClientLeaves() throws Exception {
        Server beating = serverWith(Limits.defaults().with(Limit.FEED_HEARTBEAT_SECONDS, 1));
        Client client = as("reader", beating);
        Subscriber subscriber = new Subscriber(client, "");
        subscriber.next("caught_up");

        assertThat(subscriber.next()).isEqualTo(new Event(null, null, Map.of()));
        client.close();
        await(() -> beating.engine().admission().inFlight() == 0);
    }

    @Test
    void stalledClientsHoldNoWorkerAndLoseNothing() throws IOException {
        // Room for a page each, which is a fraction of what each has yet to read.
        Server small =
                serverWith(Limits.defaults().with(Limit.READ_THREADS, 1).with(Limit.DOWNLOAD_BYTES_MAX, 6 << 20));
        as("writer").post("branches", "{\"name\": \"bulk\"}").ok();
        List<Subscriber> stalled = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            stalled.add(new Subscriber(as("reader", small), "branch=bulk"));
            stalled.getLast().next("caught_up");
        }
        int rows = 40_000;
        graph.load(
                WriteOptions.DEFAULT.withBranch("bulk"),
                LoadMode.APPEND,
                new ByteArrayInputStream(docks("b", rows).getBytes(UTF_8)));

        for (Subscriber subscriber : stalled.subList(0, 2)) {
            List<Object> ids = new ArrayList<>();
            while (ids.size() < rows) {
                ids.addAll(subscriber.next("block").changedIds());
            }
            assertThat(ids).hasSize(rows).doesNotHaveDuplicates();
        }
    }

    @Test
    void theFeedSaysWhyItEnds() throws IOException {
        Client writer = as("writer");
        writer.post("branches", "{\"name\": \"brief\"}").ok();
        Server stopping = serverWith(Limits.defaults());
        Subscriber strict = new Subscriber(as("reader"), "branch=brief");
        Subscriber crossing = new Subscriber(as("reader"), "branch=brief&cross_schema=true");
        Subscriber atShutdown = new Subscriber(as("reader", stopping), "");
        for (Subscriber subscriber : List.of(strict, crossing, atShutdown)) {
            subscriber.next("caught_up");
        }

        graph.applySchema(
                WriteOptions.DEFAULT.withBranch("brief"), TestServer.SCHEMA + "node Van { n: I32 }", DataLoss.ALLOWED);
        assertThat(last(strict)).containsEntry("reason", "refused").asString().contains("schema_boundary");
        assertThat(crossing.next("block").data()).containsKey("schema");

        writer.post("mutate", with(add("late", 1), "\"branch\": \"brief\"")).ok();
        assertThat(crossing.next("block").changedIds()).containsExactly("late");
        writer.sendHead("DELETE", "branches/brief").reply().ok();
        assertThat(last(crossing)).isEqualTo(Map.of("reason", "branch_deleted"));

        assertThat(stopping.shutdown()).isTrue();
        assertThat(last(atShutdown)).isEqualTo(Map.of("reason", "shutdown"));
    }

    private static Map<String, Object> last(Subscriber subscriber) throws IOException {
        Event end = subscriber.next("end");
        assertThat(subscriber.next()).isNull();
        return end.data();
    }
}
