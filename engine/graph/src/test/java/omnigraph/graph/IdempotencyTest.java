package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IdempotencyTest extends GraphFixture {
    private static final String SCHEMA = """
            node Note { text: String  weight: F64?  scan: Blob? }
            node Doc { name: String @key  body: Blob? }
            """;
    private static final String NOTES = "match { $n: Note } return { $n.text }";
    private static final WriteOptions KEYED = WriteOptions.of("main", "bot").withIdempotencyKey("k1");
    private static final BlobSelector BODY = BlobSelector.node("Doc", "d", "body");

    /** Each kind of write, with a word that changes its content. */
    enum Kind {
        MUTATION,
        TRANSACTION,
        LOAD,
        BLOB_PUT,
        SCHEMA_CHANGE;

        Object run(Graph graph, WriteOptions options, String word) {
            return switch (this) {
                case MUTATION -> graph.mutate(options, note(word));
                case TRANSACTION ->
                    graph.begin(options).stage(note("x")).stage(note(word)).commit();
                case LOAD ->
                    graph.load(
                            options,
                            LoadMode.APPEND,
                            bytes("{\"type\":\"Doc\",\"data\":{\"name\":\"%s\",\"body\":\"base64:aGk=\"}}"
                                    .formatted(word)));
                case BLOB_PUT -> graph.putBlob(options, BODY, bytes(word), "text/plain", BlobCondition.ALWAYS);
                case SCHEMA_CHANGE -> {
                    var result = graph.applySchema(
                            options, SCHEMA + "node N%s { k: String }".formatted(word), DataLoss.REFUSED);
                    yield List.of(
                            result.commit(),
                            result.plan().steps().stream()
                                    .map(step -> step.describe())
                                    .toList());
                }
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRepeatGetsTheFirstResultOnAnyHandleAndAfterARestart(Kind kind) {
        create(SCHEMA);
        mutate("insert Doc { name: \"d\" }");
        WriteOptions options = KEYED.withExpectedHead(graph.snapshot().commit().id());
        Object first = kind.run(graph, options, "one");
        var head = graph.snapshot().commit();
        var blobs = filesIn("blobs");

        assertThat(kind.run(graph, options, "one")).isEqualTo(first);
        assertThat(kind.run(open(GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC)), options, "one"))
                .isEqualTo(first);
        graph.fold();
        reopen(GraphOptions.defaults());
        assertThat(kind.run(graph, options, "one")).isEqualTo(first);
        refused(ErrorCode.IDEMPOTENCY_CONFLICT, "a different write", () -> kind.run(graph, options, "two"));
        refused(ErrorCode.IDEMPOTENCY_CONFLICT, "a different write", () -> kind.run(graph, KEYED, "one"));
        assertThat(graph.snapshot().commit()).isEqualTo(head);
        assertThat(filesIn("blobs")).isEqualTo(blobs);
    }

    @Test
    void eachActorHasKeysOfItsOwn() {
        create(SCHEMA);
        List<WriteOptions> callers = List.of(
                KEYED,
                KEYED.withActor("other"),
                KEYED.withActor(null),
                KEYED.withActor("botk").withIdempotencyKey("1"));

        assertThat(callers.stream()
                        .map(options ->
                                graph.mutate(options, note("same")).commit().actor()))
                .containsExactly("bot", "other", null, "botk");
    }

    @Test
    void theOrderOfParametersAndTheSpellingOfANumberDoNotCount() {
        create(SCHEMA);
        String source = "query m($t: String, $w: F64?, $s: Blob?) { insert Note { text: $t, weight: $w, scan: $s } }";
        Map<String, Object> reordered = new LinkedHashMap<>();
        reordered.put("w", -0.0);
        reordered.put("s", null);
        reordered.put("t", "a");

        assertThat(graph.mutate(KEYED, QueryRequest.of(source, Map.of("t", "a", "w", 0))))
                .isEqualTo(graph.mutate(KEYED, QueryRequest.of(source, reordered)));
        refused(
                ErrorCode.IDEMPOTENCY_CONFLICT,
                "",
                () -> graph.mutate(KEYED, QueryRequest.of(source, Map.of("t", "a", "w", 1))));
    }

    @Test
    void aNoOpIsRememberedAndARefusalIsNot() {
        create(SCHEMA);
        QueryRequest clear = request("delete Note where text = \"a\"");
        refused(ErrorCode.INVALID_SOURCE, "", () -> graph.mutate(KEYED, request("insert Nope { text: \"a\" }")));
        assertThat(graph.mutate(KEYED, clear).commit()).isNull();
        graph.mutate(WriteOptions.DEFAULT, note("a"));

        assertThat(open(GraphOptions.defaults()).mutate(KEYED, clear).affectedNodes())
                .isZero();
        assertThat(rows(NOTES)).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void aRepeatIsAnsweredThoughItNoLongerCompiles(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        MutationResult first = graph.mutate(KEYED, note("a"));
        graph.applySchema(WriteOptions.DEFAULT, "node Doc { name: String @key  body: Blob? }", DataLoss.ALLOWED);

        assertThat(graph.mutate(KEYED, note("a"))).isEqualTo(first);
    }

    @Test
    void aRepeatedPutIsAnsweredThoughItsConditionNoLongerHolds() {
        create(SCHEMA);
        mutate("insert Doc { name: \"d\", body: \"base64:aGk=\" }");
        var unchanged = BlobCondition.matching(
                List.of(graph.snapshot().openBlob(BODY).orElseThrow().etag()));

        assertThat(graph.putBlob(KEYED, BODY, bytes("new"), null, unchanged))
                .isEqualTo(graph.putBlob(KEYED, BODY, bytes("new"), null, unchanged));
    }

    @Test
    void aKeyIsCheckedWithinAGroupAndAfterALostSlot() {
        create(SCHEMA);
        Storage storage = Storage.local(root);
        GatedLog log = new GatedLog(storage.log());
        try (Graph gated = Graph.open(storage.withLog(log), GraphOptions.defaults())) {
            WriteOptions twin = KEYED.withIdempotencyKey("twin");
            var raced = gated.submit(KEYED, note("a"));
            log.arrived.acquireUninterruptibly();
            var twins = List.of(gated.submit(twin, note("a")), gated.submit(twin, note("a")));
            MutationResult winner = graph.mutate(KEYED, note("a"));
            log.open();

            assertThat(raced.await()).isEqualTo(winner);
            assertThat(twins.getFirst().await()).isEqualTo(twins.getLast().await());
            assertThat(rows(NOTES)).hasSize(2);
        }
    }

    @Test
    void aLoadThatIsOvertakenByItsOwnRepeatReturnsThatResult() {
        create(SCHEMA);
        String line = "{\"type\":\"Doc\",\"data\":{\"name\":\"d\"}}";
        List<Object> overtaking = new ArrayList<>();
        InputStream slow = new ByteArrayInputStream(line.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] target, int from, int length) {
                if (overtaking.isEmpty()) {
                    overtaking.add(graph.load(KEYED, LoadMode.APPEND, bytes(line)));
                }
                return super.read(target, from, length);
            }
        };

        assertThat(graph.load(KEYED, LoadMode.APPEND, slow)).isEqualTo(overtaking.getFirst());
    }

    @Test
    void keysSurviveManyCheckpointsInFewRuns() {
        create(SCHEMA);
        Map<WriteOptions, MutationResult> first = new HashMap<>();
        for (int checkpoint = 0; checkpoint < 20; checkpoint++) {
            Map<WriteOptions, Submission<MutationResult>> round = new HashMap<>();
            for (int i = 0; i < 50; i++) {
                WriteOptions options = KEYED.withIdempotencyKey(checkpoint + "/" + i);
                round.put(options, graph.submit(options, note("a")));
            }
            round.forEach((options, write) -> first.put(options, write.await()));
            graph.fold();
        }
        reopen(GraphOptions.defaults());

        first.forEach((options, result) ->
                assertThat(graph.mutate(options, note("a"))).isEqualTo(result));
        assertThat(rows(NOTES)).hasSize(1000);
        assertThat(graph.state().checkpoint().receipts()).hasSizeBetween(1, 5);
    }

    @Test
    void anExpiredKeyIsNewAgainAndItsRunIsDropped() throws InterruptedException {
        create(SCHEMA, GraphOptions.defaults().withKeyRetention(Duration.ofMillis(1)));
        graph.mutate(KEYED, note("a"));
        graph.fold();
        Thread.sleep(5);
        graph.mutate(KEYED, note("b"));
        Thread.sleep(5);
        graph.fold();

        assertThat(rows(NOTES)).containsExactly("a", "b");
        assertThat(graph.state().checkpoint().receipts()).isEmpty();
    }

    @Test
    void aKeyIsShortAndNotBlank() {
        create(SCHEMA);

        refused(ErrorCode.INVALID_INPUT, "1 to 255", () -> KEYED.withIdempotencyKey(" "));
        refused(ErrorCode.INVALID_INPUT, "1 to 255", () -> KEYED.withIdempotencyKey("k".repeat(256)));
    }

    private static QueryRequest note(String text) {
        return request("insert Note { text: \"%s\", scan: \"base64:aGk=\" }".formatted(text));
    }

    private static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
