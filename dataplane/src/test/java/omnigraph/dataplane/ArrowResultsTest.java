package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.admission.Lane;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.Chunk;
import omnigraph.async.HostedGraph;
import omnigraph.async.LocalOperations;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.graph.Graph;
import omnigraph.policy.Gate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowResultsTest extends ServerFixture {
    private static final String ARROW = "application/vnd.apache.arrow.stream";

    private Graph specimens;
    private Server open;

    @BeforeAll
    void serveSpecimens(@TempDir Path folder) {
        specimens = Specimens.create(folder);
        open = TestServer.start(specimens, Credentials.NONE, Limits.defaults(), Exposure.DEFAULT);
    }

    @AfterAll
    void closeSpecimens() {
        open.close();
        specimens.close();
    }

    @Test
    void everyTypeKeepsItsValuesAndItsNulls() throws Exception {
        String columns = Stream.of(
                        "name flag small big count huge ratio exact day at grade tags votes days shape".split(" "))
                .map(name -> "$s." + name + " as " + name)
                .collect(Collectors.joining(", "));
        ArrowTable table =
                table(open, "query all() { match { $s: Specimen } return { " + columns + " } order { $s.name } }");

        assertThat(table.fields())
                .containsExactly(
                        "name: Utf8",
                        "flag: Bool",
                        "small: Int(32, true)",
                        "big: Int(64, true)",
                        "count: Int(32, false)",
                        "huge: Int(64, false)",
                        "ratio: FloatingPoint(SINGLE)",
                        "exact: FloatingPoint(DOUBLE)",
                        "day: Date(DAY)",
                        "at: Timestamp(MILLISECOND, UTC)",
                        "grade: Utf8",
                        "tags: List<item: Utf8>",
                        "votes: List<item: Bool>",
                        "days: List<item: Date(DAY)>",
                        "shape: FixedSizeList(3)<item: FloatingPoint(SINGLE)>");
        assertThat(table.rows().getFirst()).isEqualTo(Map.of("name", "bare"));
        // Arrow's Java vectors show the largest unsigned numbers as -1.
        assertThat(table.rows().getLast().values())
                .containsExactly(
                        "zoë 🦎",
                        "true",
                        "-7",
                        "-9007199254740993",
                        "-1",
                        "-1",
                        "0.99",
                        "1.0E-300",
                        "-1",
                        "1930809600123",
                        "poor",
                        "[\"a\",\"\",\"é\"]",
                        "[true,false,true]",
                        "[]",
                        "[1.0,-2.5,3.0]");
        assertThat(table.metadata("query_name")).isEqualTo("all");
        assertThat(table.metadata("branch")).isEqualTo("main");
        assertThat(table.metadata("graph_commit_id"))
                .isEqualTo(specimens.snapshot().commit().id());
        assertThat(table.metadata("ranking")).isNull();
    }

    @Test
    void aNodeIsAStructAndManyRowsComeInSeveralBatches() throws Exception {
        ArrowTable table = table(server, "query q() { match { $d: Dock } return { $d, $d.code as code } }");

        assertThat(table.batches()).isGreaterThan(1);
        assertThat(table.column("code")).doesNotHaveDuplicates().hasSize(TestServer.DOCKS);
        assertThat(table.column("d"))
                .contains("{\"@id\":\"d1999\",\"code\":\"d1999\",\"slots\":99,\"note\":\"%0200d\"}".formatted(1999));
    }

    @Test
    void noRowsAreASchemaAlone() throws Exception {
        ArrowTable table = table(server, "query q() { match { $d: Dock { code: \\\"none\\\" } } return { $d.slots } }");

        assertThat(table.fields()).containsExactly("d.slots: Int(32, true)");
        assertThat(table.batches()).isZero();
    }

    @Test
    void aRankingIsInTheMetadata() throws Exception {
        ArrowTable table = table(
                open,
                "query q() { match { $s: Specimen } return { $s.name, nearest($s.shape, [1, 2, 3]) as d }"
                        + " order { nearest($s.shape, [1, 2, 3]) } limit 1 }");

        assertThat(table.metadata("ranking"))
                .isEqualTo(
                        "{\"by\":\"nearest\",\"order\":\"ascending\",\"exhaustive\":true,\"score_columns\":[\"d\"]}");
    }

    @Test
    void statementsAboutBranchesAnswerInArrowButForADiff() throws Exception {
        assertThat(table(server, "branch list").column("name")).containsExactly("main");
        as("reader")
                .post("query", "{\"query\": \"branch diff main into main\"}", "Accept: " + ARROW)
                .refused(400, "bad_request", "no Arrow form");
    }

    @Test
    void onlyAnAcceptThatNamesArrowGetsItAndErrorsStayJson() throws Exception {
        Client client = as("reader");
        for (String accept : List.of("*/*", "application/*", ARROW + ";q=0, application/json")) {
            assertThat(client.post("query", TestServer.find("d1"), "Accept: " + accept)
                            .ok()
                            .headers())
                    .containsEntry("Content-Type", "application/json");
        }
        client.post("query", "{\"query\": \"query\"}", "Accept: " + ARROW).refused(400, "bad_request", "line 1");
    }

    @Test
    void aStreamThatStopsAfterAnyPieceCannotBeRead() throws IOException {
        var operations = new LocalOperations(new HostedGraph(graph, Gate.OPEN, server.engine()));
        var request = ReadRequest.parse(TestServer.ENDLESS.getBytes(UTF_8)).as(ResultFormat.ARROW);
        var received = new ByteArrayOutputStream();
        for (Chunk piece :
                operations.query(null, request).select().first(3).subscribe().asIterable()) {
            received.write(piece.bytes());
            assertThatThrownBy(() -> ArrowTable.read(new ByteArrayInputStream(received.toByteArray())))
                    .isInstanceOfAny(IOException.class, IllegalArgumentException.class);
        }
        assertThat(received.size()).isPositive();
    }

    @Test
    void aSlowReaderHoldsOnlyWhatAdmissionCountsAndIsRefusedPastIt() throws Exception {
        Server tight = serverWith(Limits.defaults().with(Limit.READ_BYTES_MAX, 2 << 20));
        Lane reads = tight.engine().admission().reads();
        try (var client = new Client(tight.port(), "reader")) {
            client.sendPost("query", TestServer.ENDLESS, "Accept: " + ARROW)
                    .head()
                    .ok();
            assertThat(reads.bytesHeld()).isGreaterThan(1 << 20);
            assertThat(as("reader", tight)
                            .sendPost("query", TestServer.ENDLESS, "Accept: " + ARROW)
                            .head()
                            .status())
                    .isEqualTo(429);
        }
        TestServer.await(() -> reads.inFlight() == 0);
    }

    private static ArrowTable table(Server at, String query) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:%d/graphs/bikes/query".formatted(at.port())))
                .headers("Accept", ARROW, "Content-Type", "application/json", "Authorization", "Bearer reader")
                .POST(HttpRequest.BodyPublishers.ofString("{\"query\": \"" + query + "\"}"))
                .build();
        try (HttpClient http = HttpClient.newHttpClient()) {
            HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
            assertThat(response.headers().firstValue("Content-Type"))
                    .as(new String(response.body(), UTF_8))
                    .hasValue(ARROW);
            return ArrowTable.read(new ByteArrayInputStream(response.body()));
        }
    }
}
