package omnigraph.graph.embed;

import static omnigraph.graph.embed.Purpose.DOCUMENT;
import static omnigraph.graph.embed.Purpose.QUERY;
import static omnigraph.graph.embed.TestProvider.KEY;
import static omnigraph.graph.embed.TestProvider.QUICK;
import static omnigraph.graph.embed.TestProvider.reply;
import static omnigraph.graph.embed.TestProvider.vectorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EmbedderTest {
    private static final List<String> TWO = List.of("a", "b");

    @AutoClose
    final TestProvider provider = new TestProvider();

    @ParameterizedTest
    @ValueSource(strings = {"openai", "openai-compatible"})
    void speaksAsOpenAiDocuments(String kind) throws IOException {
        assertThat(provider.embedder(kind, QUICK).embed(List.of("a", "Straße \"5\""), 3, QUERY))
                .containsExactly(vectorOf("a", 3), vectorOf("Straße \"5\"", 3));
        assertCall(0, "/v1/embeddings", "{'model': 'small', 'input': ['a', 'Straße \\'5\\''], 'dimensions': 3}");
        assertThat(provider.calls.getFirst().headers().get("Authorization")).containsExactly("Bearer " + KEY);
    }

    @Test
    void speaksAsGeminiDocuments() throws IOException {
        Embedder gemini = provider.embedder("gemini", QUICK);
        assertThat(gemini.embed(List.of("a"), 3, QUERY)).containsExactly(vectorOf("a", 3));
        assertThat(gemini.embed(TWO, 3, DOCUMENT)).containsExactly(vectorOf("a", 3), vectorOf("b", 3));
        String one =
                "{'model': 'models/small', 'content': {'parts': [{'text': '%s'}]}, 'taskType': 'RETRIEVAL_%s', 'outputDimensionality': 3}";
        assertCall(0, "/v1/models/small:embedContent", one.formatted("a", "QUERY"));
        assertCall(
                1,
                "/v1/models/small:batchEmbedContents",
                "{'requests': [%s, %s]}".formatted(one.formatted("a", "DOCUMENT"), one.formatted("b", "DOCUMENT")));
        assertThat(provider.calls.getFirst().headers())
                .containsEntry("X-goog-api-key", List.of(KEY))
                .doesNotContainKey("Authorization");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "gemini"})
    void cutsBatchesByCountAndLengthAndKeepsTheOrder(String kind) {
        List<String> texts = IntStream.range(0, 253)
                .mapToObj(i -> i + (i < 250 ? "" : "x".repeat(60_000)))
                .toList();
        assertThat(provider.embedder(kind, QUICK).embed(texts, 64, DOCUMENT))
                .containsExactlyElementsOf(
                        texts.stream().map(text -> vectorOf(text, 64)).toList());
        assertThat(provider.calls)
                .extracting(call -> call.texts().size())
                .containsExactlyInAnyOrder(100, 100, 51, 1, 1);
    }

    @Test
    void theMockFollowsItsRecipe() {
        // Worked out apart from this code, with integers of any size.
        assertThat(Embedder.mock().embed(List.of("é graph"), 3, QUERY).getFirst())
                .containsExactly(new float[] {-0.1181363f, -0.9928371f, -0.0178437f}, within(1e-6f));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'data': [{'index': 0, 'embedding': [1, 2, 3]}, {'index': 1, 'embedding': [1, 2]}]}  | 3 dimensions, where the schema has 2
        {'data': [{'index': 0, 'embedding': [1, 2]}, {'index': 1, 'embedding': [0, -0.0]}]}  | a zero vector
        {'data': [{'index': 0, 'embedding': [1, 2]}, {'index': 1, 'embedding': [1, 1e60]}]}  | not finite
        {'data': [{'index': 0, 'embedding': [1, 2]}, {'index': 1, 'embedding': [1, 'NaN']}]} | not finite
        {'data': [{'index': 0, 'embedding': [1, 2]}, {'index': 1, 'embedding': [1, null]}]}  | JSON of its kind
        {'data': [{'index': 0, 'embedding': [1, 2]}, {'index': 0, 'embedding': [1, 2]}]}     | from 0 to 1
        {'data': [{'index': 1, 'embedding': [1, 2]}, {'index': 2, 'embedding': [1, 2]}]}     | from 0 to 1
        {'data': [{'embedding': [1, 2]}, {'embedding': [1, 2]}]}                             | from 0 to 1
        {'data': [{'index': 0, 'embedding': [1, 2]}, null]}                                  | has no embedding
        {'data': [{'index': 0, 'embedding': [1, 2]}]}                                        | 2 texts with 1 vectors
        {'error': {'message': 'no credit'}}                                                  | no vectors: no credit
        null                                                                                 | no vectors
        <html>                                                                               | JSON of its kind
        """)
    void refusesABadAnswerAtOnce(String body, String problem) {
        provider.answerNext(reply(200, body));
        assertFails(provider.embedder(), problem);
        assertThat(provider.calls).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 503})
    void triesAgainUpToItsAttempts(int status) {
        var failure = reply(status, "{'error': {'message': 'later'}}");
        provider.answerNext(failure, failure, failure, failure, (_, exchange) -> exchange.close());
        assertFails(provider.embedder(), "answered %d: later (attempt 3 of 3)".formatted(status));
        assertThat(provider.embedder().embed(TWO, 2, QUERY)).hasSize(2);
        assertThat(provider.calls).hasSize(6);
    }

    @Test
    void waitsAsLongAsItIsAskedTo() {
        provider.answerNext(reply(429, "", "Retry-After", "1"));
        long started = System.nanoTime();
        assertThat(provider.embedder().embed(TWO, 2, QUERY)).hasSize(2);
        assertThat(Duration.ofNanos(System.nanoTime() - started)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void givesUpIfThePauseWouldPassTheDeadline() {
        String tomorrow = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusDays(1));
        for (String pause : List.of("3600", tomorrow)) {
            provider.answerNext(reply(429, "", "Retry-After", pause));
            assertFails(provider.embedder(), "(attempt 1 of 3), and the next would come after embed_deadline_ms");
        }
    }

    @Test
    void timesOutBeforeTheHeadAndWithinTheBody() {
        var impatient = new CallLimits(QUICK.deadline(), Duration.ofMillis(300), 2, QUICK.backoff(), 1, 1);
        provider.stall();
        provider.answerNext((_, exchange) -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
            Thread.sleep(Duration.ofMinutes(1));
        });
        assertFails(provider.embedder("openai", impatient), "did not answer within 300 ms (attempt 2 of 2)");
    }

    @Test
    void theDeadlineCutsAnAttemptShort() {
        provider.stall();
        var limits = new CallLimits(Duration.ofMillis(300), Duration.ofHours(1), 9, QUICK.backoff(), 1, 1);
        assertFails(provider.embedder("openai", limits), "embed_deadline_ms, which is 300");
    }

    @Test
    void refusesAnAnswerThatIsFarTooLong() {
        var endless = reply(200, " ".repeat(1 << 20));
        provider.answerNext(endless, endless, endless);
        assertFails(provider.embedder(), "gave no whole answer");
    }

    @Test
    void neverShowsTheKey() {
        provider.answerNext(
                reply(401, "{'error': {'message': 'Incorrect API key provided: dummy-k***23'}}"),
                reply(400, "{'error': {'message': 'bad\\nkey %s'}}".formatted(KEY)),
                reply(200, "{'data': '%s'}".formatted(KEY)));
        assertFails(provider.embedder(), "answered 401; check its API key");
        assertFails(provider.embedder(), "answered 400: bad key [key]");
        assertFails(provider.embedder(), "JSON of its kind");
        assertThatThrownBy(() -> Embedder.of(Provider.of("openai", provider.url(), null), "dummy\nkey", QUICK))
                .hasMessage("an API key is printable ASCII, with no spaces");
    }

    @Test
    void followsNoRedirect() {
        try (var elsewhere = new TestProvider()) {
            provider.answerNext(reply(307, "", "Location", elsewhere.url() + "/embeddings"));
            assertFails(provider.embedder(), "answered 307, and redirects are not followed");
            assertThat(elsewhere.calls).isEmpty();
        }
    }

    @Test
    void documentsAreBoundedAndHoldUpNoQuery() throws InterruptedException {
        var narrow = new CallLimits(QUICK.deadline(), QUICK.timeout(), 1, QUICK.backoff(), 2, 5);
        Embedder embedder = provider.embedder("openai", narrow);
        provider.stall();
        List<CompletableFuture<List<float[]>>> waiting = IntStream.range(0, 5)
                .mapToObj(_ -> embedder.start(DOCUMENT, null, () -> embedder.embed(TWO, 2, DOCUMENT)))
                .toList();
        provider.awaitCalls(2);
        assertThatThrownBy(embedder.start(DOCUMENT, null, () -> 0)::join).hasMessageContaining("embed_waiting_max");
        provider.answerNext(TestProvider::asDocumented);
        assertThat(embedder.start(QUERY, null, () -> embedder.embed(TWO, 2, QUERY))
                        .join())
                .hasSize(2);
        provider.resume();
        waiting.forEach(vectors -> assertThat(vectors.join()).hasSize(2));
        assertThat(provider.mostAtOnce).hasValue(3);
    }

    @Test
    void oneBadBatchFailsThemAll() {
        provider.answerNext(TestProvider::asDocumented, reply(400, ""));
        assertThatThrownBy(() -> provider.embedder().embed(Collections.nCopies(300, "a"), 2, DOCUMENT))
                .isInstanceOf(GraphException.class)
                .hasMessageContaining("answered 400");
    }

    @Test
    void cancellingEndsEveryBatch() throws InterruptedException {
        Embedder embedder = provider.embedder();
        var ended = new CountDownLatch(1);
        provider.stall();
        var vectors = Embedder.inBackground(() -> {
            try {
                return embedder.embed(Collections.nCopies(2000, "a"), 2, DOCUMENT);
            } finally {
                ended.countDown();
            }
        });
        provider.awaitCalls(Embedder.PARALLEL_BATCHES);
        vectors.cancel(true);
        ended.await();
        assertThat(provider.calls).hasSize(Embedder.PARALLEL_BATCHES);
    }

    private void assertCall(int call, String path, String body) throws IOException {
        assertThat(provider.calls.get(call).path()).isEqualTo(path);
        assertThat(provider.calls.get(call).body()).isEqualTo(new JsonMapper().readTree(body.replace('\'', '"')));
    }

    private static void assertFails(Embedder embedder, String problem) {
        GraphException failure = catchThrowableOfType(GraphException.class, () -> embedder.embed(TWO, 2, QUERY));
        assertThat(failure).hasMessageContaining(problem);
        assertThat(failure.code()).isEqualTo(ErrorCode.EMBEDDING_FAILED);
        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("dummy-k");
    }
}
