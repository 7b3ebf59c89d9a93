package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import omnigraph.admission.Admission;
import omnigraph.admission.Lane;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

/** One actor takes all that it can, by each means in turn. */
class FloodTest extends ServerFixture {
    private static final int PLACES = 8;
    private static final String HEAVY = """
            {"query": "query q() { match { $a: Dock $b: Dock { slots: 1 } } return { $a.slots, count($b) } }"}""";

    /** About 85 KB, which is sent whole. */
    private static final String SOME_NOTES = """
            {"query": "query q() { match { $d: Dock } return { $d.note as note } limit 400 }"}""";

    private final AtomicInteger served = new AtomicInteger();

    @Test
    void cheapReadsPastTheirShareOfTheLoopAreRefused() throws Exception {
        flood(Limit.INGRESS_INFLIGHT_MAX, Admission::ingress, "query", _ -> find("d1"));
    }

    @Test
    void heavyReadsPastTheirShareAreRefused() throws Exception {
        flood(Limit.READ_INFLIGHT_MAX, Admission::reads, "query", _ -> HEAVY);
    }

    @Test
    void largeBodiesPastTheirShareAreRefused() throws Exception {
        String padded = " ".repeat(300_000) + find("d1");
        flood(Limit.INGRESS_INFLIGHT_MAX, Admission::ingress, "query", _ -> padded);
    }

    @Test
    void exactlyTheWritesThatWereNotRefusedAreStored() throws Exception {
        flood(Limit.WRITE_INFLIGHT_MAX, Admission::writes, "mutate", number -> add("flood" + number, 100));

        Reply stored = as("reader").post("query", """
                {"query": "query q() { match { $d: Dock { slots: 100 } } return { $d.slots } }"}""");
        assertThat(stored.ok().at("row_count")).isEqualTo(served.get());
    }

    @Test
    void answersThatNobodyReadsCountAgainstTheirActor() throws Exception {
        Server small = serverWith(Limits.defaults().with(Limit.EGRESS_INFLIGHT_MAX, 4));
        List<Client> deaf = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            deaf.add(as("reader", small));
            for (int request = 0; request < 100; request++) {
                deaf.getLast().sendPost("query", SOME_NOTES);
            }
        }

        Client same = as("reader", small);
        Reply reply;
        do {
            reply = same.post("query", SOME_NOTES);
        } while (reply.status() == 200);
        reply.refused(429, "too_many_requests", "egress_inflight_max");
        same.post("query", find("d1")).ok();
        assertThat(as("other", small).post("query", SOME_NOTES).ok().at("row_count"))
                .isEqualTo(400);
        for (Client client : deaf) {
            client.close();
        }
        awaitEmpty(small);
    }

    @Test
    void aBodyStaysReservedWhileItsRequestWaitsForThePolicy() throws Exception {
        Server narrow = serverWith(Limits.defaults().with(Limit.IO_THREADS, 1));
        var release = new CompletableFuture<Void>();
        narrow.engine().io().shareOf("other").execute(release::join);
        Client leaving = as("writer", narrow).sendPost("mutate", " ".repeat(10_000) + add("left", 1));
        Client staying = as("reader", narrow).sendPost("mutate", " ".repeat(10_000) + add("denied", 1));

        await(() -> narrow.engine().admission().ingress().bytesHeld() > 20_000);
        leaving.close();
        release.complete(null);
        staying.reply().refused(403, "forbidden", "change");
        awaitEmpty(narrow);
    }

    @Test
    void aBodyMayComeAByteAtATime() throws Exception {
        String body = " ".repeat(50_000) + find("d1");
        var chunks = new StringBuilder();
        body.chars()
                .forEach(character ->
                        chunks.append("1\r\n").append((char) character).append("\r\n"));
        Client client = as("reader").sendHead("POST", "query", "Transfer-Encoding: chunked");

        assertThat(client.send(chunks.toString()).sendChunk("").reply().ok().at("row_count"))
                .isEqualTo(1);
        awaitEmpty(server);
    }

    @Test
    void pipelinedReadsWritesAndRefusalsKeepTheirOrder() throws IOException {
        Client client = as("writer");
        for (int i = 0; i < 30; i++) {
            client.sendPost("mutate", add("piped" + i, i))
                    .sendPost("nowhere", "{}")
                    .sendPost("query", find("piped" + i));
        }
        for (int i = 0; i < 30; i++) {
            client.reply().ok();
            client.reply().refused(404, "not_found", "nowhere");
            assertThat(client.reply().ok().body()).contains("\"slots\":" + i + "}");
        }
    }

    @Test
    void aConnectionThatPipelinesTooFarIsAnsweredSoFarAndClosed() throws IOException {
        String slow = "GET /graphs/bikes/branches HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer reader\r\n\r\n";
        Client client = as(null).send(slow + "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n".repeat(300));

        for (int i = 0; i < Inlet.PIPELINED_MAX; i++) {
            assertThat(client.reply().ok().headers()).doesNotContainKey("Connection");
        }
        assertThat(client.reply().ok().headers()).containsEntry("Connection", "close");
        assertThat(client.isHungUpOn()).isTrue();
    }

    @Test
    void whoeverHasTheMostConnectionsMakesRoomForNewOnes() throws IOException {
        int most = 8 * Runtime.getRuntime().availableProcessors();
        Server small = serverWith(Limits.defaults().with(Limit.CONNECTIONS_MAX, most));
        Client quiet = as("reader", small);
        quiet.post("query", find("d1")).ok();
        List<Client> crowd = new ArrayList<>();
        for (int i = 0; i < 10 * most; i++) {
            crowd.add(as(i % 2 == 0 ? null : "other", small));
            assertThat(crowd.getLast().get("schema").status()).isIn(200, 401);
        }

        as(null, small).get("/readyz").ok();
        quiet.post("query", find("d1")).ok();
        for (Client early : crowd.subList(0, 5 * most)) {
            assertThat(early.isHungUpOn()).isTrue();
        }
    }

    /** Ten times as many clients as the lane has places, until enough of them were refused to be made to wait for it. */
    private void flood(Limit places, Function<Admission, Lane> lane, String route, IntFunction<String> body)
            throws Exception {
        Server small = serverWith(Limits.defaults().with(places, PLACES));
        served.set(0);
        var sent = new AtomicInteger();
        var refused = new AtomicInteger();
        var stop = new AtomicBoolean();
        Client quiet = as("reader", small), probe = as(null, small);
        List<Future<?>> clients = new ArrayList<>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 10 * PLACES; i++) {
                clients.add(threads.submit(() -> {
                    while (!stop.get()) {
                        try (var client = new Client(small.port(), "writer")) {
                            Reply reply;
                            do {
                                reply = client.post(route, body.apply(sent.incrementAndGet()));
                                count(reply, places, refused);
                            } while (!stop.get() && !reply.headers().containsKey("Connection"));
                        }
                    }
                    return null;
                }));
            }
            try {
                while (refused.get() < 150 && clients.stream().noneMatch(Future::isDone)) {
                    quiet.post("query", find("d1")).ok();
                    probe.get("/readyz").ok();
                    assertThat(lane.apply(small.engine().admission()).inFlight())
                            .isLessThanOrEqualTo(PLACES);
                }
            } finally {
                stop.set(true);
            }
        }
        for (Future<?> client : clients) {
            client.get();
        }
        assertThat(served).hasPositiveValue();
        awaitEmpty(small);
    }

    private void count(Reply reply, Limit places, AtomicInteger refused) {
        if (reply.status() == 200) {
            served.incrementAndGet();
        } else {
            assertThat(reply.refused(429, "too_many_requests", places.setting()).headers())
                    .containsEntry("Retry-After", "1");
            refused.incrementAndGet();
        }
    }

    private static void awaitEmpty(Server at) throws InterruptedException {
        await(() -> lanes(at).allMatch(lane -> lane.inFlight() == 0 && lane.bytesHeld() == 0));
    }

    private static Stream<Lane> lanes(Server at) {
        Admission all = at.engine().admission();
        return Stream.of(all.ingress(), all.reads(), all.writes(), all.uploads(), all.downloads(), all.egress());
    }
}
