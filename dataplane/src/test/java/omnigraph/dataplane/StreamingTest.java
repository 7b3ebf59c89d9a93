package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.ENDLESS;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

class StreamingTest extends ServerFixture {
    private static final String CHUNKED = "Transfer-Encoding: chunked";
    private static final String EXPECT = "Expect: 100-continue";
    private static final String ALL_NOTES = """
            {"query": "query q() { match { $d: Dock } return { $d.note as note } order { $d.note } limit 2000 }"}""";

    private final Limits impatient = Limits.defaults()
            .with(Limit.STREAM_IDLE_SECONDS, 1)
            .with(Limit.BODY_TIMEOUT_SECONDS, 1)
            .with(Limit.KEEP_ALIVE_SECONDS, 1);

    @Test
    void aLargeResultComesInChunksAndIsWhole() throws IOException {
        Client client = as("reader");
        Reply reply = client.post("query", ALL_NOTES).ok();
        assertThat(reply.headers()).containsEntry("Transfer-Encoding", "chunked");
        assertThat((List<?>) reply.at("rows")).hasSize(2_000);
        assertThat(reply.at("row_count")).isEqualTo(2_000);
        assertThat(server.engine().admission().inFlight()).isZero();
        client.post("query", find("d1")).ok();
    }

    @Test
    void anOldClientGetsALargeResultEndedByClosing() throws IOException {
        Reply reply = as(null).send("POST /graphs/bikes/query HTTP/1.0\r\nAuthorization: Bearer reader\r\n"
                        + "Connection: keep-alive\r\nContent-Length: " + ALL_NOTES.length() + "\r\n\r\n" + ALL_NOTES)
                .reply();
        assertThat(reply.ok().at("row_count")).isEqualTo(2_000);
    }

    @Test
    void stalledClientsHoldNoWorkerAndLeavingCancelsTheirQueries() throws Exception {
        Server narrow = serverWith(Limits.defaults().with(Limit.READ_THREADS, 1));
        List<Client> stalled = List.of(as("reader", narrow), as("reader", narrow), as("reader", narrow));
        for (Client client : stalled) {
            client.sendPost("query", ENDLESS).head().ok();
        }
        as("reader", narrow).post("query", ALL_NOTES).ok();
        assertThat(narrow.engine().admission().reads().inFlight()).isEqualTo(3);

        for (Client client : stalled) {
            client.close();
        }
        await(() -> narrow.engine().admission().inFlight() == 0);
    }

    @Test
    void aStalledClientIsDroppedAndCannotMistakeItsAnswerForWhole() throws Exception {
        Server strict = serverWith(impatient);
        Client client = as("reader", strict);
        Reply head = client.sendPost("query", ENDLESS).head().ok();
        await(() -> strict.engine().admission().inFlight() == 0);
        assertThatIOException().isThrownBy(() -> client.body(head));
    }

    @Test
    void aFailureInMidBodyResetsTheConnection() throws IOException {
        Multi<String> failing = Multi.createFrom()
                .item("first")
                .onCompletion()
                .switchTo(Multi.createFrom().range(0, 1).map(_ -> {
                    throw GraphException.invalidInput("the source broke");
                }));
        Consumer<Exchange> route = exchange -> exchange.stream(failing, exchange.response()::write);
        var listener = new Listener(
                SocketAddress.inetSocketAddress(0, "127.0.0.1"),
                route,
                () -> new Authenticator(Credentials.NONE, null),
                server.engine());
        Vertx vertx = Vertx.vertx();
        closing(() -> vertx.close().await());
        vertx.deployVerticle(listener).await();

        Client client = closing(new Client(listener.port(), null));
        assertThatIOException().isThrownBy(() -> client.get("/"));
    }

    @Test
    void aLargeLoadIsSpooledAndNothingOfItRemains() throws IOException {
        Client client = as("writer");
        assertThat(client.sendHead("POST", "load/ndjson", CHUNKED, EXPECT)
                        .head()
                        .status())
                .isEqualTo(100);
        for (int part = 0; part < 10; part++) {
            client.sendChunk(docks("part" + part + "-", 1_000));
        }
        assertThat(client.sendChunk("").reply().ok().at("total_entities")).isEqualTo(10_000);
        assertThat(client.post("query", find("part9-999")).ok().at("row_count")).isEqualTo(1);
        assertThat(graph.hosting().scratch()).isEmptyDirectory();
    }

    @Test
    void aLoadThatIsCutShortCommitsNothing() throws Exception {
        String before = headCommit();
        Client client = as("writer");
        client.sendHead("POST", "load/ndjson", CHUNKED, EXPECT).head();
        client.sendChunk(docks("cut", 2_000)).close();
        await(() -> server.engine().admission().inFlight() == 0);
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void aBodyThatWouldBeRefusedIsNeverInvited() throws IOException {
        String small = "Content-Length: 100";
        as("reader").sendHead("POST", "load/ndjson", small, EXPECT).reply().refused(403, "forbidden", "change");
        as("writer")
                .sendHead("POST", "load/ndjson?branch=absent", small, EXPECT)
                .reply()
                .refused(404, "not_found", "absent");
        as("writer")
                .sendHead("POST", "load/ndjson", "Content-Length: 99999999999", EXPECT)
                .reply()
                .refused(413, "payload_too_large", "load_source_max_bytes");
        Reply reply = as("writer")
                .sendHead("POST", "query", "Content-Length: 2000000", EXPECT)
                .reply()
                .refused(413, "payload_too_large", "json_body_max_bytes");
        assertThat(reply.headers()).containsEntry("Connection", "close");
    }

    @Test
    void aJsonBodyMayBeInvitedAndComeInPieces() throws Exception {
        Client client = as("reader");
        assertThat(client.sendHead("POST", "query", CHUNKED, EXPECT).head().status())
                .isEqualTo(100);
        client.sendChunk(" ".repeat(200_000)).sendChunk(find("d1")).sendChunk("");
        assertThat(client.reply().ok().at("row_count")).isEqualTo(1);
        await(() -> server.engine().admission().inFlight() == 0);
    }

    @Test
    void aClientThatSendsTooMuchUnaskedStillGetsToReadWhy() throws IOException {
        Client sized = as("writer");
        sized.post("query", " ".repeat(20_000_000)).refused(413, "payload_too_large", "json_body_max_bytes");
        assertThat(sized.isHungUpOn()).isTrue();

        Server small = serverWith(Limits.defaults().with(Limit.LOAD_SOURCE_MAX_BYTES, 400_000));
        for (String route : List.of("query", "load/ndjson")) {
            as("writer", small)
                    .sendHead("POST", route, CHUNKED)
                    .sendChunk("\n".repeat(20_000_000))
                    .sendChunk("")
                    .reply()
                    .refused(413, "payload_too_large", "_max_bytes");
        }
        assertThat(small.engine().admission().inFlight()).isZero();
    }

    @Test
    void clientsThatFallSilentAreTimedOut() throws IOException {
        Server strict = serverWith(impatient);
        Client json = as("writer", strict).sendHead("POST", "query", "Content-Length: 9000");
        Client load =
                as("writer", strict).sendHead("POST", "load/ndjson", CHUNKED).sendChunk(docks("idle", 1));
        Client halfAHead = as(null, strict).send("GET /hea");

        json.reply().refused(408, "request_timeout", "body_timeout_seconds");
        load.reply().refused(408, "request_timeout", "stream_idle_seconds");
        assertThat(halfAHead.isHungUpOn()).isTrue();
        assertThat(strict.engine().admission().inFlight()).isZero();
    }
}
