package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.load.LoadMode.APPEND;
import static omnigraph.graph.load.LoadMode.MERGE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTest extends GraphFixture {
    private static final String TOWNS = "match { $t: Town } return { $t.name, $t.founded }";

    @BeforeEach
    void createGraph() {
        create(
                """
                node Town { name: String @key  founded: Date?  motto: String?  map: Blob? }
                node Note { text: String }
                node Day { on: Date @key }
                edge Road: Town -> Town { km: F32? }
                edge Fair: Town -> Day
                """,
                GraphOptions.defaults()
                        .withUpkeep(64 << 10, 1 << 20)
                        .withWriteMaxBytes(1 << 20)
                        .withRecordMaxBytes(100_000));
    }

    @Test
    void countsTheRecordsOfEachType() {
        var result = load(APPEND, towns(0, 3) + "{'edge':'road','from':'t0','to':'t1','data':{'km':0.99}}");

        assertThat(result.nodes()).isEqualTo(Map.of("Town", 3L));
        assertThat(result.edges()).isEqualTo(Map.of("Road", 1L));
        assertThat(rows("match { $a $r:road $b } return { $a.name, $b.name, $r.km }"))
                .containsExactly("t0 t1 0.99");
    }

    @Test
    void anEmptyInputMakesNoCommit() {
        assertThat(load(APPEND, "\n\n").commit()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF{'type':'Town','data':{'name':'Öst','founded':'1999-02-03'}}",
                "\r\n\r\n{'type':'Town','data':{'name':'Öst','founded':'1999-02-03'}}\r\n",
                "{\n  'type': 'Town',\n  'data': {\n    'name': 'Öst',\n    'founded': 10625\n  }\n}",
                "{'data':{'founded':'1999-02-03T00:00:00Z','id':'Öst','name':'\\u00d6st'},'id':'Öst','type':'Town'}"
            })
    void readsARecordHoweverItWasSaved(String record) {
        load(APPEND, record);

        assertThat(rows(TOWNS)).containsExactly("Öst 1999-02-03");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {'type':'Town','data':{'name':'a','founded':19723.0}} | line 2: Town.founded: expected Date, found 19723.0
                    {'type':'Town','data':{'name':'a','founded':true}} | line 2: Town.founded: expected Date, found true
                    {'type':'Town','data':{'name':'a','founded':'2024-01-01T23:00:00-05:00'}} | line 2: Town.founded: "2024-01-01T23:00:00-05:00" has a time
                    {'type':'Town','data':{'name':{'a':1}}} | line 2: Town.name
                    {'type':'Town','data':{'name':'a','size':1}} | line 2: Town has no property "size"
                    {'type':'Town','data':{'name':'a','name':'b'}} | line 2: property 'name' is given twice
                    {'type':'Town','id':'b','data':{'name':'a'}} | line 2: id is "b", but the @key
                    {'type':'Note','id':'a','data':{'id':'b','text':''}} | line 2: id is "a", but data.id
                    {'type':'town','data':{'name':'a'}} | line 2: there is no node type "town"
                    {'type':'Town','edge':'Road'} | line 2: a record has only one of
                    {'type':'Town','name':'a'} | line 2: unknown field "name"
                    {'data':{}} | line 2: a record needs
                    {'edge':'Road','from':'t0'} | line 2: an edge needs
                    {'edge':'Road','from':1,'to':'t0'} | line 2: "from" must be a string
                    {'type':'Town','data':{'name':'t0'}} | line 2: Town "t0" is also on line 1
                    {'type':'Town','data':{'name':'a','map':'s3://b/k'}} | line 2: Town.map: this graph allows no external
                    {'type':'Town','data':{'name':'a','map':'base64:!'}} | line 2: Town.map: the text after
                    {'type':'Town','data':{'name':'a'},'media_types':{'map':'a/b'}} | line 2: "media_types" may name each Blob
                    {'type':'Town','data':{'name':'a','map':'base64:'},'media_types':{'map':1}} | line 2: Town.map: a media type is a string
                    {'edge':'Road','from':'t0','to':'t0','data':{'km':NaN}} | line 2: Road.km: NaN is out of range
                    [{'type':'Town'}] | line 2: expected a JSON object
                    {'type':'Town','data':{'name':'a' | line 2: not valid JSON
                    oops | line 2: not valid JSON
                    name,size | If this is CSV
                    'name','size' | If this is CSV
                    """)
    void refusesABadRecordByLineAndCause(String record, String message) {
        refused(INVALID_INPUT, message, () -> load(MERGE, towns(0, 1) + record));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 3000})
    void appendRefusesAnIdThatMergeReplaces(int size) {
        load(APPEND, towns(0, size));
        String again = towns(size, 2 * size) + "{'type':'Town','data':{'name':'t1','founded':0}}";

        var conflict = refused(ErrorCode.KEY_CONFLICT, "line " + (size + 1), () -> load(APPEND, again));
        assertThat(conflict.detail()).isEqualTo(new ErrorDetail.KeyConflict("node", "Town", "t1"));

        load(MERGE, again);
        assertThat(rows(TOWNS)).hasSize(2 * size).contains("t1 1970-01-01");
    }

    @Test
    void keylessRecordsAreAddedAgainUnlessTheyHaveAnId() {
        String notes = "{'type':'Note','data':{'text':'loose'}}\n{'type':'Note','id':'n','data':{'text':'named'}}";

        load(MERGE, notes);
        load(MERGE, notes);

        assertThat(rows("match { $n: Note } return { $n.text }")).containsExactly("loose", "loose", "named");
    }

    @Test
    void anOlderSpellingOfAnIdIsRewrittenInEdgesToo() {
        load(APPEND, towns(0, 1) + """
                {'edge':'Fair','from':'t0','to':'1970-01-03'}
                {'type':'Day','id':'1970-01-03','data':{'on':'1970-01-03'}}
                """);

        assertThat(rows("match { $t fair $d } return { $d.@id }")).containsExactly("2");
    }

    @Test
    void aRecordHasALimitWhichItsBlobsDoNotCountToward() {
        String record = "{'type':'Town','data':{'name':'a','%s':'base64:" + "A".repeat(200_000) + "'}}";

        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "line 1: load_record_max_bytes",
                () -> load(APPEND, record.formatted("motto")));
        assertThat(load(APPEND, record.formatted("map")).commit()).isNotNull();
    }

    @Test
    void aRefusedLoadLeavesNoFiles() throws IOException {
        String input = "{'type':'Town','data':{'name':'a','map':'base64:AAAA'}}\n" + towns(0, 3000) + towns(5, 6);

        refused(INVALID_INPUT, "line 3002: Town \"t5\" is also on line 7", () -> load(APPEND, input));

        try (var files = Files.walk(root)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allMatch(file -> file.startsWith(root.resolve("__manifest")));
        }
    }

    private static String towns(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj("{'type':'Town','data':{'name':'t%d'}}\n"::formatted)
                .collect(Collectors.joining());
    }
}
