package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.load.EmbeddedFile;
import omnigraph.graph.load.EmbeddedFile.Counts;
import omnigraph.graph.load.EmbeddedFile.Job;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.VectorChoice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single quotes stand for double ones. */
class EmbeddedFileTest extends EmbedFixture {
    private static final String RECORDS = """
        {'data':{'meaning':[1e0,-0.0],'key':'a','text':'one'},'type':'Doc'}
        {'type':'Doc','id':'b','data':{'key':'b','rank':7,'text':'é 🙂\\n'}}
        {'type':'Doc','data':{'key':'c','text':' '}}
        {'type':'Chunk','data':{'key':'d','text':'two'}}
        {'edge':'Cites','from':'a','to':'b','data':{'big':18446744073709551615,'exact':[0.10000000000000000001,'x']}}
        """;

    private Counts counts;

    @Test
    void fillsWhatIsMissingAndChangesNothingElse() throws IOException {
        String untidy = "\uFEFF" + RECORDS.replace("\n", "\r\n\r\n").replace(",'data'", ",\n  'data' ");
        String filled = rewrite(untidy, Job.FILL, List.of(), List.of());
        assertThat(filled)
                .isEqualTo(
                        RECORDS.replace("\\n'", "\\n'" + meaning("é 🙂\n")).replace("'two'", "'two'" + meaning("two")));
        assertThat(counts).isEqualTo(new Counts(5, 2, 0, 1));

        assertThat(rewrite(filled, Job.REMOVE, List.of(), List.of()))
                .isEqualTo(RECORDS.replace("'meaning':[1e0,-0.0],", ""));
        assertThat(counts).isEqualTo(new Counts(5, 0, 3, 0));
    }

    @Test
    void replacesOnlyThoseThatAreChosen() throws IOException {
        assertThat(rewrite(RECORDS, Job.REPLACE, List.of("Chunk"), List.of("Doc:key=a")))
                .doesNotContain("1e0");
        assertThat(provider.texts()).containsExactly("one", "two");
        for (String selector : List.of("Doc:rank=7", "Doc:id=b")) {
            provider.calls.clear();
            assertThat(rewrite(RECORDS, Job.REPLACE, List.of(), List.of(selector)))
                    .contains("1e0");
            assertThat(provider.texts()).containsExactly("é 🙂\n");
        }
    }

    @Test
    void aLongFileLoadsWithoutAProvider() throws IOException {
        String records = IntStream.range(0, 1050)
                .mapToObj(i -> "{'type':'Chunk','data':{'key':'k%d','text':'t%d'}}".formatted(i, i))
                .collect(joining("\n"));
        create(SCHEMA);
        load(LoadMode.APPEND, rewrite(records, Job.FILL, List.of(), List.of()));
        assertAllFollowTheirText("Chunk", 1050);
        assertThat(provider.calls).hasSize(11);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'type':'doc','data':{}}                      |             | line 2: there is no node type "doc"
        {'type':'Doc','data':{'Text':'x'}}            |             | line 2: Doc has no property "Text"
        {'type':'Doc','data':{'text':5}}              |             | line 2: property 'text' must be a string
        {'type':'Doc','data':{'text':'a','text':'b'}} |             | line 2: "text" is given twice
        {'type':'Doc','data':[]}                      |             | line 2: "data" must be one JSON object
        {'data':{}}                                   |             | line 2: a record needs one of
        {'type':'Doc','data':{'meaning':[1,           |             | line 2: not valid JSON: the record is cut short
        graph: seeds                                  |             | line 2: expected a JSON object
        {'type':'Foreign','data':{'key':'x'}}         |             | holds vectors of the model 'large'
        {'type':'Plain'}                              | Doc:key     | a selector is TYPE:PROPERTY=VALUE
        {'type':'Plain'}                              | Doc:slug=a  | Doc has no property "slug"
        {'type':'Plain'}                              | Plain:key=a | Plain has no Vector property with @embed
        """)
    void refusesWhatItCannotFollow(String record, String selector, String problem) {
        assertThatThrownBy(() ->
                        rewrite("\n" + record, Job.FILL, List.of(), selector == null ? List.of() : List.of(selector)))
                .hasMessageContaining(problem);
        assertThat(provider.calls).isEmpty();
    }

    private static String meaning(String text) {
        return ",'meaning':" + vectorOf(text).replace(" ", "");
    }

    private String rewrite(String records, Job job, List<String> types, List<String> selectors) throws IOException {
        var choice = new VectorChoice(SchemaCompiler.compile(SCHEMA).catalog(), types, selectors);
        var input = new ByteArrayInputStream(records.replace('\'', '"').getBytes(UTF_8));
        try (var file = new EmbeddedFile(input, 1 << 20, choice, job, provider.embedder())) {
            String output = new String(file.readAllBytes(), UTF_8).replace('"', '\'');
            counts = file.counts();
            return output;
        }
    }
}
