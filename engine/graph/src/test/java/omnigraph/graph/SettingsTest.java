package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.compiler.error.ErrorCode.LIMIT_EXCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.ir.Setting;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SettingsTest extends GraphFixture {
    private static final String SORTED = "query q() { match { $n: N } return { $n.k } order { $n.k } }";
    private static final Map<Setting, Object> ONE_BYTE = Map.of(Setting.QUERY_MEMORY_BYTES, 1L);

    @BeforeEach
    void seed() {
        create("node N { k: String @key }");
        mutate("insert N { k: \"a\" }  insert N { k: \"b\" }");
    }

    @Test
    void theFileBeatsTheRequestWhichBeatsTheDefault() {
        refused(LIMIT_EXCEEDED, "query_memory_bytes", () -> query(SORTED, ONE_BYTE));
        refused(LIMIT_EXCEEDED, "query_memory_bytes", () -> query("set query_memory_bytes = 1; " + SORTED, Map.of()));

        assertThat(query("set query_memory_bytes = 1000000; " + SORTED, ONE_BYTE))
                .hasSize(2);
        assertThat(query("reset all; " + SORTED, ONE_BYTE)).hasSize(2);
        assertThat(query(SORTED, Map.of())).hasSize(2);
    }

    @Test
    void noRequestRaisesALimit() {
        refused(INVALID_INPUT, "at most", () -> query("set query_memory_bytes = 99999999999; " + SORTED, Map.of()));
    }

    @Test
    void aMutationObeysItsOwnLimit() {
        var request = QueryRequest.of("set write_max_bytes = 10; query m() { insert N { k: \"c\" } }");

        refused(LIMIT_EXCEEDED, "write_max_bytes is 10", () -> graph.mutate(WriteOptions.DEFAULT, request));
    }

    @Test
    void showSaysWhereEachValueCameFrom() {
        var shown = query("set engine = v2; show all;", ONE_BYTE).stream()
                .map(row -> row.values().toString());

        assertThat(shown)
                .hasSize(Setting.values().length)
                .contains(
                        "[engine, v2, null, file, ignored]",
                        "[query_memory_bytes, 1, 157286400, request, request]",
                        "[write_max_bytes, 33554432, 33554432, default, request]");
    }

    @Test
    void explainPlansWithoutParameters() {
        var plan = query("explain query q($k: String) { match { $n: N { k: $k } } return { $n.k } }", Map.of());

        assertThat(plan).extracting(row -> row.get("tree")).contains("logical", "physical");
    }

    @Test
    void aBranchStatementNamesItsEmbeddedForm() {
        refused(INVALID_INPUT, "graph.branches()", () -> query("branch list", Map.of()));
    }

    private List<Map<String, Object>> query(String source, Map<Setting, Object> settings) {
        return graph.snapshot()
                .query(new QueryRequest(source, null, Map.of(), settings))
                .toList();
    }
}
