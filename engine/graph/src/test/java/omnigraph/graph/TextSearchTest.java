package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text search on cases whose answers were worked out from the language's rules. */
class TextSearchTest extends GraphFixture {
    private static final String SCHEMA = """
            node Note { slug: String @key  body: String? @index  scan: Blob? }
            node Author { name: String @key }
            edge Wrote: Author -> Note
            """;

    @BeforeEach
    void createGraph() {
        create(SCHEMA);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Running dogs;                                RUNS;                                     true
            the cat;                                     the;                                      false
            e-bike_shed;                                 shed;                                     true
            Café crème;                                  cafe;                                     true
            route66;                                     route;                                    false
            東京 tower;                                   東京;                                      true
            doing nothing;                               doing;                                    false
            qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq;     qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq;  true
            qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq;    qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq; false
            жжжжжжжжжжжжжжжжжжжж;                        жжжжжжжжжжжжжжжжжжжж;                     false
            red fox;                                     blue AND fox*;                            true
            red fox;                                     ...;                                      false
            """)
    void analysesValuesAndQueriesAlike(String body, String query, boolean matches) {
        note("n", body);

        inEveryState(
                () -> assertThat(found("search($n.body, \"" + query + "\")")).hasSize(matches ? 1 : 0));
    }

    @Test
    void scoresCountOnlyLiveValues() {
        note("a", "fox fox hound");
        note("b", "fox");
        note("c", "");
        note("gone", "fox hound hound hound hound");
        note("d", "fox");
        mutate("insert Note { slug: \"null\" }");
        graph.fold();
        mutate("delete Note where slug = \"gone\"");
        note("d", "badger hound");

        // Four values of six terms in all, and two hold the term.
        double idf = Math.log(1 + 2.5 / 2.5);
        inEveryState(() -> {
            var rows = ranked("foxes fox", "");
            assertThat(rows).extracting(row -> row.get("n.slug")).containsExactly("b", "a");
            assertThat((float) rows.get(0).get("n._score")).isCloseTo((float) (idf * 2.2 / 1.9), within(1e-6f));
            assertThat((float) rows.get(1).get("n._score")).isCloseTo((float) (idf * 4.4 / 4.1), within(1e-6f));
        });
    }

    @Test
    void lengthsAreNotRounded() {
        IntStream.range(0, 3).forEach(i -> note("n" + i, "fox" + " grass".repeat(1002 - i)));

        inEveryState(() -> assertThat(ranked("fox", "limit 2"))
                .extracting(row -> row.get("n.slug"))
                .containsExactly("n2", "n1"));
    }

    @Test
    void aFilterAppliesAtTheFarEndOfATraversal() {
        note("a", "fox");
        note("b", "hound");
        mutate("""
                insert Author { name: "ann" }
                insert Wrote { from: "ann", to: "a" }
                insert Wrote { from: "ann", to: "b" }""");

        inEveryState(() -> assertThat(found("$a: Author { name: \"ann\" } $a wrote $n search($n.body, \"fox\")"))
                .containsExactly("a"));
    }

    @Test
    void findsRowsAddedAfterIndexingWhateverTheirCase() {
        load(
                LoadMode.APPEND,
                IntStream.range(0, 3000)
                        .mapToObj(i -> "{'type':'Note','data':{'slug':'n%d','body':'filler%d'}}\n".formatted(i, i))
                        .collect(Collectors.joining()));
        note("old", "Lighthouse");
        graph.fold();
        assertThat(found("search($n.body, \"LIGHTHOUSE\")")).containsExactly("old");
        note("new", "lightHOUSES");
        note("near", "LIGHTMOUSE");
        note("far", "nightmouse");

        inEveryState(() -> {
            assertThat(found("match_text($n.body, \"LightHouse\")")).containsExactly("new", "old");
            assertThat(found("fuzzy($n.body, \"Lighthouse\", 1)")).containsExactly("near", "new", "old");
            assertThat(found("fuzzy($n.body, \"Lighthouse\")")).containsExactly("far", "near", "new", "old");
            assertThat(found("fuzzy($n.body, \"ilghthouse\", 1)")).isEmpty();
            assertThat(found("fuzzy($n.body, \"filler\", 3)")).hasSize(1000);
        });
    }

    @Test
    void ranksATypeThatHasABlob() {
        mutate("insert Note { slug: \"a\", body: \"fox hound\", scan: \"base64:AAEC\" }");
        note("b", "fox");

        inEveryState(() -> assertThat(rows("match { $n: Note } return { $n } order { bm25($n.body, \"fox\") } limit 1"))
                .containsExactly("{@id=b, slug=b, body=fox}"));
    }

    @Test
    void aSmallSearchNeedsNoWorkerEvenJustAfterAWrite() {
        IntStream.range(0, 300).forEach(i -> note("n" + i, "fox number" + i));
        graph.fold();
        var request = QueryRequest.of(
                "query q() { match { $n: Note } return { $n.slug } order { bm25($n.body, \"number7 hound\") } limit 3 }");
        IntStream.range(0, 600).forEach(i -> note("m" + i, "badger sett number" + (i + 300)));
        var _ = graph.snapshot().query(request).toList();

        note("last", "hound");

        assertThat(graph.snapshot()
                        .query(request, QueryControl.of(Blocking.FORBIDDEN))
                        .toList())
                .extracting(row -> row.get("n.slug"))
                .containsExactly("last", "n7");
    }

    @Test
    void followsARenameAndSearchesAPropertyThatIsYoungerThanItsFiles() {
        note("a", "fox");
        graph.fold();
        note("b", "fox");
        assertThat(found("search($n.body, \"fox\")")).hasSize(2);
        graph.applySchema(
                WriteOptions.DEFAULT,
                SCHEMA.replace("body: String?", "gloss: String? text: String? @rename_from(\"body\")"),
                DataLoss.REFUSED);
        mutate("update Note set { gloss: \"hound\" } where slug = \"b\"");

        inEveryState(() -> {
            assertThat(found("search($n.text, \"fox\")")).containsExactly("a", "b");
            assertThat(found("fuzzy($n.gloss, \"bound\")")).containsExactly("b");
            assertThat(rows("match { $n: Note } return { $n.slug } order { bm25($n.gloss, \"fox hound\") }"))
                    .containsExactly("b");
        });
    }

    @Test
    void aFileThatIsIndexedInSlicesKeepsItsRowsInOrder() {
        String padding = " ".repeat(20_000);
        load(
                LoadMode.APPEND,
                IntStream.range(0, 900)
                        .mapToObj(i ->
                                "{'type':'Note','data':{'slug':'n%d','body':'word%d%s'}}\n".formatted(i, i, padding))
                        .collect(Collectors.joining()));

        assertThat(found("search($n.body, \"word3 word450 word899\")")).containsExactly("n3", "n450", "n899");
    }

    @Test
    void refusesBadArguments() {
        note("a", "fox");
        String words = IntStream.range(0, 1025).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));

        refused(ErrorCode.LIMIT_EXCEEDED, "search_max_terms", () -> found("search($n.body, \"" + words + "\")"));
        refused(
                ErrorCode.INVALID_INPUT,
                "third argument of `fuzzy`",
                () -> graph.snapshot()
                        .query(new QueryRequest(
                                "query q($e: I32) { match { $n: Note fuzzy($n.body, \"fox\", $e) } return { $n.slug } }",
                                null,
                                Map.of("e", -1)))
                        .toList());
        assertThat(ranked(words.substring(3), "limit 1")).isEmpty();
    }

    private void note(String slug, String body) {
        mutate("insert Note { slug: \"%s\", body: \"%s\" }".formatted(slug, body));
    }

    private List<String> found(String clauses) {
        return rows("match { $n: Note " + clauses + " } return { $n.slug }");
    }

    private List<Map<String, Object>> ranked(String text, String limit) {
        String score = "bm25($n.body, \"" + text + "\")";
        return graph.snapshot()
                .query(QueryRequest.of("query q() { match { $n: Note } return { $n.slug, %s } order { %s } %s }"
                        .formatted(score, score, limit)))
                .toList();
    }

    private void inEveryState(Runnable check) {
        check.run();
        graph.fold();
        check.run();
        reopen(GraphOptions.defaults());
        check.run();
    }
}
