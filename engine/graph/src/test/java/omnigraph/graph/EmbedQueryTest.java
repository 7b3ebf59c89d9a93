package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.EMBEDDING_FAILED;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.embed.TestProvider.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbedQueryTest extends EmbedFixture {
    private static final String CLOSEST =
            "query q($q: String) { match { $d: Doc } return { $d.key as key } order { nearest($d.meaning, $q) } limit 1 }";

    @BeforeEach
    void fill() {
        create(SCHEMA, embedding());
        mutate("insert Doc { key: \"a\", text: \"one\" } insert Doc { key: \"b\", text: \"two\" }");
        provider.calls.clear();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return { $d.key as key, nearest($d.meaning, $q) as far } order { nearest($d.meaning, $q) }",
                "return { $d.key as key } order { nearest($d.meaning, \"two\") }",
                "return { $d.key as key, count($d) as n } order { nearest($d.meaning, $q) }",
                "return { $d.key as key } order { rrf(nearest($d.meaning, $q), nearest($d.meaning, \"two\")) }"
            })
    void aTextIsEmbeddedOnce(String clauses) {
        assertThat(run("query q($q: String) { match { $d: Doc } %s limit 1 }".formatted(clauses), "two"))
                .singleElement()
                .satisfies(row -> assertThat(row).containsEntry("key", "b"));
        assertThat(provider.texts()).containsExactly("two");
    }

    @Test
    void nothingIsEmbeddedForAQueryThatDoesNotRun() {
        assertThat(run("explain " + CLOSEST, "two")).isNotEmpty();
        refused(INVALID_INPUT, "is blank", () -> run(CLOSEST, " "));
        refused(
                INVALID_INPUT,
                "'n' (I32) is required",
                () -> run(CLOSEST.replace("$q: String", "$q: String, $n: I32"), "two"));
        refused(INVALID_INPUT, "the model 'large'", () -> run(CLOSEST.replace("Doc", "Foreign"), "two"));
        assertThatThrownBy(() -> graph.snapshot()
                        .query(QueryRequest.of(CLOSEST, Map.of("q", "two")), QueryControl.of(Blocking.FORBIDDEN)))
                .isInstanceOf(WouldBlockException.class);
        reopen(GraphOptions.defaults());
        refused(
                INVALID_INPUT,
                "no embedding provider is configured, so text cannot stand for a vector of Doc.meaning",
                () -> run(CLOSEST, "two"));
        assertThat(provider.calls).isEmpty();
    }

    @Test
    void aBadVectorFailsTheQuery() {
        provider.answerNext(reply(200, "{'data': [{'embedding': [1, 2]}]}"));
        refused(EMBEDDING_FAILED, "2 dimensions, where the schema has 32", () -> run(CLOSEST, "two"));
    }

    @Test
    void aTransactionChecksItsReadWithTheSameVector() {
        try (Transaction transaction = graph.begin(WriteOptions.DEFAULT)) {
            assertThat(transaction.query(QueryRequest.of(CLOSEST, Map.of("q", "two"))))
                    .containsExactly(Map.of("key", "b"));
            mutate("insert Plain { key: \"rival\" }");
            assertThat(transaction
                            .stage(request("insert Plain { key: \"mine\" }"))
                            .commit()
                            .commit())
                    .isNotNull();
        }
        assertThat(provider.calls).hasSize(1);
    }

    private List<Map<String, Object>> run(String query, String text) {
        return graph.snapshot().query(QueryRequest.of(query, Map.of("q", text))).toList();
    }
}
