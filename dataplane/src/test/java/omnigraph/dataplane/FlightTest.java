package omnigraph.dataplane;

import static omnigraph.dataplane.Pilot.assertRefused;
import static org.apache.arrow.flight.FlightStatusCode.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import omnigraph.admission.Admission;
import omnigraph.admission.Lane;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import omnigraph.policy.Policy;
import org.apache.arrow.flight.*;
import org.apache.arrow.flight.Ticket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightTest extends ServerFixture {
    static final Exposure WITH_FLIGHT = Exposure.DEFAULT.withFlightPort(0);

    private static final String DOCKS = "{'graph': 'bikes', 'type': 'Dock'}";
    private static final String FIND = TestServer.with(TestServer.find("d7"), "'graph': 'bikes'");
    private static final String ENDLESS = TestServer.with(TestServer.ENDLESS, "'graph': 'bikes'");

    private Server door;

    @BeforeAll
    void serveFlight() {
        door = TestServer.start(graph, TestServer.TOKENS, Limits.defaults(), WITH_FLIGHT);
    }

    @AfterAll
    void stopFlight() {
        door.close();
    }

    @Test
    void withoutAPortThereIsNoFlightAndEachPortKeepsToItsOwn() throws IOException {
        assertThat(server.flightPort()).isEmpty();
        closing(new Client(door.flightPort().orElseThrow(), "reader"))
                .post("query", TestServer.find("d1"))
                .refused(415, "unsupported_media_type", "only Arrow Flight");
        as("reader", door)
                .post(FlightRoutes.PUT, "", "Content-Type: application/grpc")
                .refused(404, "not_found", "no route");
    }

    @Test
    void aTicketIsOnlyItsCommandSoAnotherServerAnswersItAndJudgesItsBearer() throws Exception {
        FlightInfo info = pilot("reader").info(FIND);
        Ticket ticket = info.getEndpoints().getFirst().getTicket();
        Server other = start(Limits.defaults());

        assertThat(info.getEndpoints().getFirst().getLocations()).isEmpty();
        ArrowTable rows = pilot("other", other).get(ticket);
        assertThat(rows.column("slots")).containsExactly("7");
        assertThat(info.getSchemaOptional().orElseThrow().getFields())
                .isEqualTo(rows.schema().getFields());
        assertRefused(UNAUTHORIZED, "forbidden: ", () -> pilot("drafter", other).get(ticket));
        assertRefused(
                NOT_FOUND, "graph not found", () -> pilot("stranger", other).get(ticket));
        assertRefused(UNAUTHENTICATED, "not valid", () -> pilot("forged", other).get(ticket));
    }

    @Test
    void everyCallNeedsAToken() {
        Pilot nobody = pilot(null);
        assertRefused(UNAUTHENTICATED, "Bearer", () -> nobody.get(FIND));
        assertRefused(UNAUTHENTICATED, "Bearer", () -> nobody.info(DOCKS));
        assertRefused(UNAUTHENTICATED, "Bearer", () -> nobody.list(""));
        assertRefused(UNAUTHENTICATED, "Bearer", () -> nobody.client.getSchema(FlightDescriptor.path("bikes", "Dock")));
        assertRefused(
                UNAUTHENTICATED,
                "Bearer",
                () -> nobody.put(DOCKS, "code", "slots").finish());
    }

    @Test
    void listsAndDescribesWhatTheCallerMayRead() throws Exception {
        as("drafter").post("branches", "{\"name\": \"listed\"}").ok();
        Pilot reader = pilot("reader");

        assertThat(reader.list("")).containsExactly("bikes/Dock", "bikes/Near");
        var near = reader.client
                .getSchema(FlightDescriptor.path("bikes", "Near"), reader.options())
                .getSchema();
        assertThat(near.getFields()).hasToString("[id: Utf8, from: Utf8, to: Utf8]");
        assertThat(near.getCustomMetadata()).containsEntry("omnigraph.graph_commit_id", headCommit());
        assertThat(pilot("stranger").list("")).isEmpty();
        assertThat(pilot("drafter").list("")).isEmpty();
        assertThat(pilot("drafter").list("{'branch': 'listed'}"))
                .contains("{\"graph\":\"bikes\",\"type\":\"Dock\",\"branch\":\"listed\"}");
        assertRefused(UNAUTHORIZED, "read", () -> pilot("drafter").list("{'graph': 'bikes'}"));
    }

    @Test
    void aScanNeedsLeaveToExport() {
        assertRefused(UNAUTHORIZED, "export", () -> pilot("writer").get(DOCKS));
        assertRefused(
                NOT_FOUND,
                headCommit(),
                () -> pilot("writer").get(TestServer.with(DOCKS, "'snapshot': '" + headCommit() + "'")));
    }

    @Test
    void aScanHasTheLiveRowsOfFilesAndOverlayAtItsCommit(@TempDir Path folder) throws Exception {
        Graph own = closing(TestServer.graph(folder));
        Server open = closing(TestServer.start(own, Credentials.NONE, Limits.defaults(), WITH_FLIGHT));
        Pilot anyone = pilot(null, open);
        anyone.put(DOCKS, "code", "slots")
                .send("big", 100_000, row -> row % 100)
                .finish();
        String before = own.snapshot().commit().id();
        as(null, open)
                .post("mutate", "{\"query\": \"query m() { delete Dock where code = \\\"big5\\\" }\"}")
                .ok();
        as(null, open).post("mutate", TestServer.add("big6", 66)).ok();

        ArrowTable now = anyone.get("{'graph': 'bikes', 'type': 'node:Dock', 'columns': ['slots', 'id']}");
        assertThat(now.fields()).containsExactly("slots: Int(32, true)", "id: Utf8");
        assertThat(now.batches()).isGreaterThan(1);
        assertThat(Set.copyOf(now.column("id"))).hasSize(now.rows().size()).hasSize(TestServer.DOCKS + 99_999);
        assertThat(now.rows())
                .contains(Map.of("id", "big6", "slots", "66"))
                .doesNotContain(Map.of("id", "big5", "slots", "5"));
        assertThat(anyone.get(TestServer.with(DOCKS, "'snapshot': '" + before + "'"))
                        .rows())
                .hasSize(TestServer.DOCKS + 100_000);
        assertRefused(
                INVALID_ARGUMENT,
                "Dock has no property \"size\"",
                () -> anyone.get(TestServer.with(DOCKS, "'columns': ['size']")));
    }

    @Test
    void aLoadIsOneCommitWithTheModesAndConditionsOfAnyOther() throws Exception {
        // This client reports ABORTED as INTERNAL, and FAILED_PRECONDITION as INVALID_ARGUMENT.
        Pilot writer = pilot("writer");
        String fork = "{'graph': 'bikes', 'type': 'Dock', 'branch': 'fork', 'from': 'main', 'mode': 'append'}";
        Supplier<Pilot.Upload> keyed = () -> writer.put(fork, "code", "slots", "idempotency-key", "k");

        Map<String, Object> receipt =
                keyed.get().send("a", 3, _ -> 1).send("b", 2, _ -> 2).finish();
        assertThat(receipt)
                .containsEntry("total_entities", 5)
                .containsEntry("branch_created", true)
                .containsEntry("actor_id", "writer");
        assertThat(((Map<?, ?>) receipt.get("commit")).get("parent_commit_id")).isEqualTo(headCommit());
        assertThat(keyed.get().send("a", 3, _ -> 1).send("b", 2, _ -> 2).finish())
                .isEqualTo(receipt);
        assertRefused(
                INTERNAL,
                "idempotency_conflict",
                () -> keyed.get().send("c", 1, _ -> 1).finish());
        assertRefused(
                INTERNAL,
                "conflict: row 3: ",
                () -> writer.put(fork, "code", "slots")
                        .send("c", 2, _ -> 1)
                        .send("a", 1, _ -> 1)
                        .finish());
        assertRefused(
                INVALID_ARGUMENT,
                "precondition_failed",
                () -> writer.put(fork, "code", "slots", "omnigraph-if-graph-commit", headCommit())
                        .send("c", 1, _ -> 1)
                        .finish());

        writer.put(fork.replace("append", "overwrite"), "code", "slots")
                .send("z", 2, _ -> 9)
                .finish();
        assertThat(writer.get(
                                "{'graph': 'bikes', 'branch': 'fork', 'query': 'query q() { match { $d: Dock } return { $d.code as c } }'}")
                        .column("c"))
                .containsExactlyInAnyOrder("z0", "z1");
    }

    @Test
    void aRefusedLoadSaysWhereAndChangesNothing() {
        String head = headCommit();
        Pilot writer = pilot("writer");

        assertRefused(
                INVALID_ARGUMENT,
                "row 70001: Dock.slots is 101",
                () -> writer.put(DOCKS, "code", "slots")
                        .send("a", 70_000, _ -> 1)
                        .send("b", 5, _ -> 101)
                        .finish());
        assertRefused(
                INVALID_ARGUMENT,
                "row 1: Dock.note: expected String, found 4",
                () -> writer.put(DOCKS, "code", "note").send("a", 1, _ -> 4).finish());
        assertRefused(
                INVALID_ARGUMENT,
                "Dock has no property \"größe\"",
                () -> writer.put(DOCKS, "code", "größe").finish());
        assertRefused(
                INVALID_ARGUMENT,
                "row 3: Dock \"a0\" is also on row 1",
                () -> writer.put(DOCKS, "code", "slots")
                        .send("a", 2, _ -> 1)
                        .send("a", 1, _ -> 1)
                        .finish());
        assertRefused(
                INVALID_ARGUMENT,
                "a load needs 'rows'",
                () -> writer.put(TestServer.with(DOCKS, "'rows': null"), "code", "slots")
                        .finish());
        assertRefused(
                INVALID_ARGUMENT,
                "3 rows were announced, but 2 came",
                () -> writer.put(TestServer.with(DOCKS, "'rows': 3"), "code", "slots")
                        .send("a", 2, _ -> 1)
                        .finish());
        assertRefused(
                INVALID_ARGUMENT,
                "did you mean",
                () -> writer.put(DOCKS.replace("Dock", "Dok"), "code", "slots").finish());
        assertRefused(
                UNAUTHORIZED,
                "change",
                () -> pilot("reader").put(DOCKS, "code", "slots").finish());
        assertThat(headCommit()).isEqualTo(head);
    }

    @Test
    void anUploadThatIsCancelledOrStallsCommitsNothing() throws Exception {
        String head = headCommit();
        Server strict = start(Limits.defaults().with(Limit.STREAM_IDLE_SECONDS, 1));
        Admission admission = strict.engine().admission();
        Pilot writer = pilot("writer", strict);

        Pilot.Upload cancelled = writer.put(DOCKS, "code", "slots").send("a", 50_000, _ -> 1);
        TestServer.await(() -> admission.uploads().inFlight() == 1);
        cancelled.cancel();
        TestServer.await(() -> admission.inFlight() == 0);

        Pilot.Upload stalled = writer.put(DOCKS, "code", "slots").send("a", 1, _ -> 1);
        TestServer.await(() -> admission.uploads().inFlight() == 1);
        TestServer.await(() -> admission.inFlight() == 0);
        assertRefused(TIMED_OUT, "stream_idle_seconds", stalled::finish);
        assertThat(headCommit()).isEqualTo(head);
    }

    @Test
    void readersThatStopHoldNoWorkerAndLeavingFreesThem() throws Exception {
        Server narrow = start(Limits.defaults().with(Limit.READ_THREADS, 1).with(Limit.READ_INFLIGHT_MAX, 4));
        Lane reads = narrow.engine().admission().reads();
        List<FlightStream> stopped = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            stopped.add(pilot("reader", narrow).open(ENDLESS));
            assertThat(stopped.getLast().next()).isTrue();
        }

        assertRefused(
                UNAVAILABLE, "too_many_requests", () -> pilot("reader", narrow).get(ENDLESS));
        assertThat(pilot("other", narrow)
                        .get("{'graph': 'bikes', 'query': 'query q() { match { $d: Dock } return { $d } }'}")
                        .rows())
                .hasSize(TestServer.DOCKS);
        assertThat(reads.inFlight()).isEqualTo(3);
        for (FlightStream stream : stopped) {
            stream.cancel("enough", null);
        }
        TestServer.await(() -> reads.inFlight() == 0);
    }

    @Test
    void aReadThatFailsMidwayEndsWithItsStatus() throws Exception {
        Server hasty = start(Limits.defaults().with(Limit.QUERY_TIMEOUT_SECONDS, 1));
        FlightStream stream = pilot("reader", hasty).open(ENDLESS.replace("$b: Dock", "$b: Dock $c: Dock"));

        assertThat(stream.next()).isTrue();
        assertRefused(TIMED_OUT, "its whole timeout", () -> {
            while (stream.next()) {
                assertThat(stream.getRoot().getRowCount()).isPositive();
            }
        });
    }

    @Test
    void badCommandsAndOtherCallsAreRefusedByName() {
        Pilot reader = pilot("reader");
        assertRefused(INVALID_ARGUMENT, "the command is not valid JSON", () -> reader.get("select 1"));
        assertRefused(INVALID_ARGUMENT, "one of the keys", () -> reader.get("{'graph': 'bikes'}"));
        assertRefused(
                INVALID_ARGUMENT, "unknown key 'brunch'", () -> reader.get(TestServer.with(FIND, "'brunch': 'x'")));
        assertRefused(
                INVALID_ARGUMENT,
                "this is a mutation",
                () -> pilot("writer").get(TestServer.with(TestServer.add("x", 1), "'graph': 'bikes'")));
        assertRefused(
                INVALID_ARGUMENT,
                "unknown key 'éé",
                () -> reader.get(TestServer.with(FIND, "'" + "é".repeat(20_000) + "': 1")));
        assertRefused(RESOURCE_EXHAUSTED, "json_body_max_bytes", () -> reader.get(" ".repeat(2 << 20)));
        assertRefused(
                UNIMPLEMENTED,
                "no handshake",
                () -> reader.client.doAction(new Action("x"), reader.options()).hasNext());
    }

    @Test
    void anOpenServerRefusesWebPages() throws Exception {
        Server open = closing(TestServer.start(graph, Credentials.NONE, Limits.defaults(), WITH_FLIGHT));

        assertThat(pilot(null, open).get(FIND).rows()).hasSize(1);
        assertRefused(UNAUTHORIZED, "web page", () -> pilot(null, open).get(FIND, "origin", "https://page.example"));
    }

    @Test
    void aShutdownLetsARunningLoadFinishAndRefusesNewCalls() throws Exception {
        Server leaving = start(Limits.defaults());
        Pilot writer = pilot("writer", leaving);
        Pilot.Upload upload = writer.put(
                        "{'graph': 'bikes', 'type': 'Dock', 'branch': 'late', 'from': 'main'}", "code", "slots")
                .send("a", 1, _ -> 1);
        TestServer.await(() -> leaving.engine().admission().uploads().inFlight() == 1);

        CompletableFuture<Boolean> stopped = CompletableFuture.supplyAsync(leaving::shutdown);
        TestServer.await(() -> leaving.engine().admission().uploads().isClosed());
        assertRefused(UNAVAILABLE, "shutting down", () -> writer.get(FIND));
        assertThat(upload.send("b", 1, _ -> 1).finish()).containsEntry("total_entities", 2);
        writer.close();
        assertThat(stopped.get()).isTrue();
    }

    @Test
    void metricsCountACallUnderTheStatusThatHttpWouldSend() throws Exception {
        var config = new ServerConfig("127.0.0.1", 0, TestServer.TOKENS, List.of(), Limits.defaults(), WITH_FLIGHT);
        Server watched = closing(Server.listen(config, MonitoredFixture.METRICS, null, 1));
        Pilot reader = pilot("reader", watched);
        assertRefused(UNAVAILABLE, "still opening", () -> reader.get(FIND));
        watched.serve(List.of(new ServedGraph("bikes", graph, Policy.parse(TestServer.POLICY, "policy.yaml"))), null);

        reader.get(FIND);
        assertRefused(UNAUTHORIZED, "export", () -> reader.get(DOCKS));
        String series =
                "omnigraph_http_requests_seconds_count{method=\"POST\",route=\"/arrow.flight.protocol.FlightService/DoGet\",status=\"%d\"}";
        while (!MonitoredFixture.scrape(watched).containsKey(series.formatted(403))) {
            Thread.sleep(5);
        }
        assertThat(Maps.filterKeys(MonitoredFixture.scrape(watched), name -> name.contains("_count{")))
                .containsEntry(series.formatted(200), 1.0);
    }

    private Server start(Limits limits) {
        return closing(TestServer.start(graph, TestServer.TOKENS, limits, WITH_FLIGHT));
    }

    private Pilot pilot(String token) {
        return pilot(token, door);
    }

    private Pilot pilot(String token, Server at) {
        return closing(new Pilot(at, token));
    }
}
