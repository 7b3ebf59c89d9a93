package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.CANCELLED;
import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.EMBEDDING_FAILED;
import static omnigraph.compiler.error.ErrorCode.FORBIDDEN;
import static omnigraph.compiler.error.ErrorCode.HEAD_MOVED;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.compiler.error.ErrorCode.LIMIT_EXCEEDED;
import static omnigraph.graph.embed.TestProvider.reply;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import omnigraph.graph.external.AllowedBases;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Gate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class EmbedOnWriteTest extends EmbedFixture {
    private static final QueryRequest INSERT = request("insert Chunk { key: \"c\", text: \"one\" }");
    private static final WriteOptions KEYED = new WriteOptions("main", null, "key-1", null);

    @ParameterizedTest
    @EnumSource
    void aVectorFollowsItsText(WriteMode mode) {
        create(SCHEMA, embedding().withWriteMode(mode));
        mutate(
                "insert Doc { key: \"a\", text: \"one\" } insert Doc { key: \"b\" } insert Chunk { key: \"c\", text: \"one\" }");
        assertAllFollowTheirText("Doc", 2);
        assertAllFollowTheirText("Chunk", 1);
        for (String change : List.of(
                "insert Doc { key: \"a\", text: \"two\" }",
                "update Doc set { text: \"three\" } where key != \"\"",
                "update Doc set { rank: 1 } where key = \"a\"",
                "update Doc set { text: \" \" } where key = \"a\"")) {
            mutate(change);
            assertAllFollowTheirText("Doc", 2);
        }
        graph.mutate(
                WriteOptions.DEFAULT,
                QueryRequest.of("query m($t: String?) { update Doc set { text: $t } where key = \"b\" }"));
        assertThat(stored("Doc", "b")).isEqualTo("null");
        assertThat(provider.texts()).containsExactly("one", "two", "three");
    }

    @Test
    void aGivenVectorStandsAndANullOneIsMissing() {
        create(SCHEMA, embedding());
        String insert = "query m($v: Vector(32)?) { insert Doc { key: \"a\", text: \"one\", meaning: $v } }";
        graph.mutate(WriteOptions.DEFAULT, QueryRequest.of(insert, Map.of("v", new float[DIMENSION])));
        assertThat(stored("Doc", "a")).doesNotContain("1");
        assertThat(provider.calls).isEmpty();
        graph.mutate(WriteOptions.DEFAULT, QueryRequest.of(insert));
        assertAllFollowTheirText("Doc", 1);
    }

    @ParameterizedTest
    @EnumSource
    void withoutAProviderNoVectorOutlivesItsText(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        for (String key : List.of("one", "two", "three")) {
            mutate("insert Doc { key: \"%s\", text: \"%1$s\", meaning: %s }".formatted(key, vectorOf(key)));
        }
        mutate("update Doc set { rank: 1 } where key != \"\"");
        mutate("update Doc set { text: \"four\", meaning: %s } where key = \"three\"".formatted(vectorOf("four")));
        assertAllFollowTheirText("Doc", 3);
        mutate("update Doc set { text: \"two\" } where key != \"three\"");
        assertThat(List.of(stored("Doc", "one"), stored("Doc", "two"))).containsExactly("null", vectorOf("two"));
    }

    @ParameterizedTest
    @EnumSource
    void withoutAProviderANewTextMustBringItsRequiredVector(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        String problem = "Chunk.meaning is required; it is filled only if an embedding provider";
        refused(CONSTRAINT_VIOLATED, problem, () -> graph.mutate(KEYED, INSERT));
        mutate("insert Chunk { key: \"c\", text: \"one\", meaning: %s }".formatted(vectorOf("one")));
        mutate("update Chunk set { text: \"one\" } where key = \"c\"");
        String change = "update Chunk set { text: \"two\" } where key = \"c\"";
        refused(CONSTRAINT_VIOLATED, problem, () -> mutate(change));
        assertAllFollowTheirText("Chunk", 1);
        mutate(change + " update Chunk set { meaning: %s } where key = \"c\"".formatted(vectorOf("two")));
        assertAllFollowTheirText("Chunk", 1);
    }

    @ParameterizedTest
    @CsvSource({"main, side", "side, main"})
    void aMergeByPropertyKeepsAVectorWithItsText(String rewording, String filling) {
        create(SCHEMA);
        mutate("insert Doc { key: \"a\", text: \"one\" }");
        graph.branches().create(WriteOptions.DEFAULT, "side").await();
        graph.mutate(WriteOptions.of(rewording, null), request("update Doc set { text: \"two\" } where key = \"a\""));
        graph.mutate(
                WriteOptions.of(filling, null),
                request("update Doc set { rank: 1, meaning: %s } where key = \"a\"".formatted(vectorOf("one"))));
        graph.branches()
                .merge(
                        WriteOptions.DEFAULT,
                        "side",
                        MergeOptions.DEFAULT.withGranularity(MergeOptions.Granularity.PROPERTY));
        assertThat(rows("match { $d: Doc { text: \"two\", rank: 1 } } return { $d.key }"))
                .hasSize(1);
        assertThat(stored("Doc", "a")).isEqualTo("null");
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionIsEmbeddedInBatchesAndItsDryRunIsNot(WriteMode mode) {
        create(SCHEMA, embedding().withWriteMode(mode));
        try (Transaction transaction = graph.begin(WriteOptions.DEFAULT)) {
            inserts(250).forEach(transaction::stage);
            assertThat(transaction.validate().mutations()).hasSize(250);
            assertThat(provider.calls).isEmpty();
            transaction.commit();
        }
        assertThat(provider.calls).hasSize(3);
        assertAllFollowTheirText("Chunk", 250);
    }

    @ParameterizedTest
    @EnumSource
    void aFailureChangesNothingAndARepeatCallsNobody(WriteMode mode) {
        create(SCHEMA, embedding().withWriteMode(mode));
        provider.answerNext(reply(400, "{'error': {'message': 'too long'}}"));
        refused(EMBEDDING_FAILED, "answered 400: too long", () -> graph.mutate(KEYED, INSERT));
        var first = graph.mutate(KEYED, INSERT);
        assertThat(graph.mutate(KEYED, INSERT)).isEqualTo(first);
        assertThat(provider.calls).hasSize(2);
        reopen(GraphOptions.defaults());
        assertThat(graph.mutate(KEYED, INSERT)).isEqualTo(first);
    }

    @Test
    void aSendingWhoseCallFailsGetsTheReceiptOfOneThatOvertookIt() throws InterruptedException {
        create(SCHEMA, embedding());
        var overtaken = new CountDownLatch(1);
        provider.answerNext((call, exchange) -> {
            overtaken.await();
            reply(400, "").send(call, exchange);
        });
        var slow = graph.submit(KEYED, INSERT);
        provider.awaitCalls(1);
        var quick = graph.mutate(KEYED, INSERT);
        overtaken.countDown();
        assertThat(slow.await()).isEqualTo(quick);
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsEmbeddedForAWriteThatIsSureToBeRefused(WriteMode mode) {
        create(SCHEMA, embedding().withWriteMode(mode).withWriteMaxBytes(4096));
        refused(
                HEAD_MOVED,
                "not at",
                () -> graph.mutate(new WriteOptions("main", null, null, "01ARZ3NDEKTSV4RRFFQ69G5FAV"), INSERT));
        refused(
                LIMIT_EXCEEDED,
                "write_max_bytes",
                () -> graph.submit(KEYED, inserts(100)).await());
        refused(
                INVALID_INPUT,
                "Foreign.meaning holds vectors of the model 'large', but the embedding provider's is 'small'",
                () -> mutate("insert Foreign { key: \"f\" }"));
        refused(
                CONSTRAINT_VIOLATED,
                "its source, text, is not blank",
                () -> mutate("insert Chunk { key: \"c\", text: \"\" }"));
        reopen(embedding().withWriteMode(mode).withGate(Gate.CLOSED));
        refused(FORBIDDEN, "", () -> graph.mutate(new WriteOptions("main", "guest", null, null), INSERT));
        assertThat(provider.calls).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void otherWritesPassOneThatWaitsAndItCanBeCancelled(WriteMode mode) throws InterruptedException {
        create(SCHEMA, embedding().withWriteMode(mode));
        provider.stall();
        var waiting = inserts(10).stream()
                .map(insert -> graph.submit(WriteOptions.DEFAULT, insert))
                .toList();
        provider.awaitCalls(10);
        assertThat(mutate("insert Plain { key: \"p\" }").commit()).isNotNull();
        assertThat(waiting.getFirst().cancel()).isTrue();
        refused(CANCELLED, "cancelled", waiting.getFirst()::await);
        provider.resume();
        waiting.stream()
                .skip(1)
                .forEach(write -> assertThat(write.await().commit()).isNotNull());
        assertAllFollowTheirText("Chunk", 9);
    }

    @Test
    void aWriteMayNeedBothAVectorAndAnExternalBlob(@TempDir Path sources) throws IOException {
        Path scan = Files.writeString(sources.resolve("scan"), "bytes");
        create(
                "node Doc { key: String @key  text: String  scan: Blob  meaning: Vector(32) @embed(text) }",
                embedding()
                        .withAllowedBases(
                                AllowedBases.of(List.of(sources.toUri().toString()))));
        graph.mutate(
                KEYED,
                QueryRequest.of(
                        "query m($b: Blob) { insert Doc { key: \"a\", text: \"one\", scan: $b } }",
                        Map.of("b", scan.toUri().toString())));
        assertAllFollowTheirText("Doc", 1);
        assertThat(provider.calls).hasSize(1);
    }

    private static List<QueryRequest> inserts(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> QueryRequest.of(
                        "query m($t: String) { insert Chunk { key: $t, text: $t } }", Map.of("t", "t" + i)))
                .toList();
    }
}
