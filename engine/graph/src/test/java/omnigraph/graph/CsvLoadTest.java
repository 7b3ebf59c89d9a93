package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.load.LoadMode.APPEND;
import static omnigraph.graph.load.LoadMode.UPSERT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadFormat.Csv;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLoadTest extends GraphFixture {
    private static final Csv TOWN = new Csv("Town");
    private static final Csv ROAD = new Csv("road");
    private static final String TOWNS =
            "match { $t: Town } return { $t.name, $t.foundedOn, $t.people, $t.area, $t.port }";
    private static final String ROADS = "match { $a $r:road $b } return { $a.name, $b.name, $r.km }";

    @BeforeEach
    void createGraph() {
        create("""
                node Town {
                  name: String @key  foundedOn: Date?  people: U64?  area: F64?  port: Bool?
                  seen: DateTime?  tags: [String]?
                }
                node Note { text: String  author: String?  mood: enum(glad, sad)? }
                edge Road: Town -> Town { km: F32? }
                """, GraphOptions.defaults().withRecordMaxBytes(100_000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,foundedOn,people,area,port\nÖst,1999-02-03,1200,3.5,true\n",
                "\uFEFFname,foundedOn,people,area,port\r\nÖst,1999-02-03,1200,3.5,TRUE\r\n",
                "name,foundedOn,people,area,port\rÖst,1999/2/3,1200.0,35e-1,True",
                "\n,,,,\nname,foundedOn,people,area,port\n\n , ,,,\nÖst,3 Feb 1999,+1200,3.50,true\n,,,,\n\n",
                ";;;;\nname;foundedOn;people;area;port\nÖst;February 3, 1999;1200;3.5;true\n",
                "name\tfoundedOn\tpeople\tarea\tport\nÖst\t1999-02-03 00:00:00\t1200\t3.5\ttrue\n",
                "sep=§\r\nname§foundedOn§people§area§port\r\n\"Öst\"§\"03-FEB-1999\"§1200§3.5§true\r\n",
                " NAME ,Founded On,People,area ,port,,\nÖst, 1999-02-03 , 1200,3.5 ,true,,\n",
                "port, area, people, founded_on, name\ntrue, 3.5, 1200, 1999-02-03, Öst\n",
                "\"id\";\"name\";\"foundedOn\";\"people\";\"area\";\"port\"\n\"Öst\";\"Öst\";\"1999-02-03\";1200;3.5;true"
            })
    void readsAFileHoweverItWasSaved(String text) {
        assertThat(load(APPEND, TOWN, text).nodes()).isEqualTo(Map.of("Town", 1L));
        assertThat(rows(TOWNS)).containsExactly("Öst 1999-02-03 1200 3.5 true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name,foundedOn/a,19723.0                   | line 2: Town.foundedOn: expected a Date
            name,foundedOn/a,45000                     | line 2: Town.foundedOn: expected a Date
            name,foundedOn/a,true                      | line 2: Town.foundedOn: expected a Date
            name,foundedOn/a,2024-01-01T23:00:00-05:00 | line 2: Town.foundedOn: "2024-01-01T23:00:00-05:00" has a time
            name,foundedOn/a,30 Feb 2024               | line 2: Town.foundedOn: expected a Date
            name,foundedOn/a,01.02.2024                | puts the day first in some countries
            name;area/a;3,5                            | line 2: Town.area: "3,5" has a decimal comma
            name,people/a,"1,200"                      | or a thousands separator
            name,people/a,1.200                        | line 2: Town.people: "1.200" has a decimal comma or a thousands
            name,people/a,-1                           | line 2: Town.people: -1 is out of range
            name,area/a,1f                             | line 2: Town.area: expected F64
            name,area/a,1e                             | line 2: Town.area: expected F64
            name,area/a,NaN                            | line 2: Town.area: expected F64
            name,port/a,yes                            | line 2: Town.port: expected Bool
            name,area/a,3,5                            | line 2: expected 2 fields, found 3
            name,area/"a/b",1//c                       | line 5: expected 2 fields, found 1
            name,area/a,1/name,area                    | line 3: the header is repeated
            name,,/a,,x                                | line 2: column 3 holds "x"
            name,Name/a,a                              | line 1: two columns give 'name'
            name,size/a,1                              | line 1: Town has no property "size"
            /Towns of 2031,/name,area/a,1              | line 2: Town has no property "Towns of 2031"
            name,size/a,1                              | list the columns with _ in its place
            Towns/name/a                               | with no title above it
            name,tags/a,b                              | line 1: CSV cannot hold Town.tags
            name/a/"b/c                                | line 3: not valid CSV
            name/"a "b" c"                             | line 2: not valid CSV
            area,name/1, "a"                           | line 2: not valid CSV: a space
            name/a//a                                  | line 4: Town "a" is also on line 2
            name,area//,                               | the CSV has no records
            ``                                         | the CSV has no records
            """)
    void refusesABadFileByLineAndCause(String lines, String message) {
        refused(INVALID_INPUT, message, () -> load(APPEND, TOWN, lines.replace('/', '\n')));
    }

    @ParameterizedTest
    @CsvSource({"UTF-16, 1", "UTF-16LE, 1", "x-UTF-16LE-BOM, 1", "windows-1252, 3"})
    void namesAnotherEncodingAsTheCause(Charset charset, int line) {
        String message = "line " + line + ": the text is not UTF-8";
        refused(INVALID_INPUT, message, () -> load(APPEND, TOWN, "name\na\nÖst\n".getBytes(charset)));
        byte[] jsonl = "\n\n{\"type\":\"Town\",\"data\":{\"name\":\"Öst\"}}".getBytes(charset);
        refused(INVALID_INPUT, message, () -> load(APPEND, LoadFormat.JSONL, jsonl));
    }

    @Test
    void namesCompressionAsTheCause() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write("name\na".getBytes(UTF_8));
        }
        refused(INVALID_INPUT, "the input is compressed", () -> load(APPEND, TOWN, packed.toByteArray()));
    }

    @Test
    void spacesAroundAnEnumDoNotCount() {
        load(APPEND, new Csv("Note"), "text,mood\na, glad \nb, ");
        assertThat(rows("match { $n: Note } return { $n.text, $n.mood }")).containsExactly("a glad", "b");
    }

    @Test
    void aListedUnderscoreLeavesAColumnOut() {
        load(APPEND, TOWN.withColumns(List.of("_", "name", "_")), "area,name,remarks\n1.5,a,checked");
        assertThat(rows(TOWNS)).containsExactly("a");
    }

    @Test
    void keepsTextAsItIs() {
        load(APPEND, new Csv("Note"), "text,author\n\"a,\"\"b\"\"\r\nc\",\"\"\n 007 ,NULL\n5\" nail,\uFFFD\n");
        assertThat(rows("match { $n: Note } return { $n.text, $n.author }"))
                .containsExactly(" 007  NULL", "5\" nail \uFFFD", "a,\"b\"\r\nc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"start,end,km\na,b,0.99", "km,To,From,id\n0.99,b,a,r1", "Town,Town,km\na,b,0.99"})
    void anEdgeHasItsEndsFirstUnlessTheyAreNamed(String text) {
        load(APPEND, TOWN, "name\na\nb");
        assertThat(load(APPEND, ROAD, text).edges()).isEqualTo(Map.of("Road", 1L));
        assertThat(rows(ROADS)).containsExactly("a b 0.99");
    }

    @Test
    void anEdgeIsNeverTakenForAHeader() {
        load(APPEND, TOWN, "name\na\nb");
        refused(INVALID_INPUT, "line 1: this row names two nodes", () -> load(APPEND, ROAD, "a,b\nb,a"));
        refused(INVALID_INPUT, "no title above it", () -> load(APPEND, ROAD, "Roads,\nfrom,to\nb,a"));
    }

    @Test
    void anEdgeIsNeverReversedAgainstItsHeader() {
        load(APPEND, TOWN, "name\na\nb");
        refused(INVALID_INPUT, "line 1: only one end", () -> load(APPEND, ROAD, "to,origin\nb,a"));
    }

    @Test
    void anEdgeWithoutItsNodeNamesItsLine() {
        load(APPEND, TOWN, "name\na\nb");
        var failure = refused(
                ErrorCode.CONSTRAINT_VIOLATED,
                "leads to Town \"c\", which does not exist",
                () -> load(APPEND, ROAD, "from,to\na,b\n\nb,c"));
        assertThat(failure).hasMessageStartingWith("line 4: ");
    }

    @Test
    void listedColumnsOverrideTheHeader() {
        Csv listed = TOWN.withColumns(List.of("area", "name"));
        load(APPEND, listed, "\"km²\nin all\",Town\n1.5,a");
        load(APPEND, listed.withHeader(false).withDelimiter(':'), "2.5:b");
        assertThat(rows(TOWNS)).containsExactly("a 1.5", "b 2.5");
        refused(INVALID_INPUT, "line 1: 2 columns are listed", () -> load(APPEND, listed, "Title\nx,y\n1,c"));
        refused(INVALID_INPUT, "needs its columns listed", () -> load(APPEND, TOWN.withHeader(false), "c"));
        refused(INVALID_INPUT, "no edge type", () -> load(APPEND, TOWN.withKind(LoadFormat.Kind.EDGE), "name\nc"));
    }

    @Test
    void aHeaderIsNeverTakenForARecord() {
        Csv listed = TOWN.withHeader(false).withColumns(List.of("_", "name"));
        refused(
                INVALID_INPUT,
                "line 2: this row names the listed columns",
                () -> load(APPEND, listed, "\nNo,Name\n1,a"));
        load(APPEND, listed, "\n1,a\n2,name");

        assertThat(rows(TOWNS)).containsExactly("a", "name");
    }

    @Test
    void aWrongTypeOrDelimiterIsNamed() {
        refused(INVALID_INPUT, "did you mean `Town`", () -> load(APPEND, new Csv("town"), "name\na"));
        refused(INVALID_INPUT, "check the delimiter", () -> load(APPEND, TOWN.withDelimiter(','), "name;area\na;1"));
    }

    @Test
    void anUpsertClearsEmptyFieldsAndKeepsAbsentColumns() {
        load(APPEND, TOWN, "name,people,area\na,1,1.5\nb,2,2.5");
        load(UPSERT, TOWN, "name,people\na,\nb,3");
        assertThat(rows(TOWNS)).containsExactly("a 1.5", "b 3 2.5");
    }

    @ParameterizedTest
    @ValueSource(ints = {150_000, 2_000_000})
    void aRowHasALimit(int length) {
        String text = "name\na\n\"" + "b\n".repeat(length / 2) + "\"\nc";
        var failure = refused(ErrorCode.LIMIT_EXCEEDED, "load_record_max_bytes", () -> load(APPEND, TOWN, text));
        assertThat(failure).hasMessageStartingWith("line 3: ");
    }

    @Test
    void theFormatIsPartOfWhatAnIdempotencyKeyStandsFor() {
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("k");
        byte[] text = "name\na".getBytes(UTF_8);
        LoadResult first = graph.load(keyed, APPEND, TOWN, new ByteArrayInputStream(text));
        assertThat(graph.load(keyed, APPEND, new Csv("Town"), new ByteArrayInputStream(text)))
                .isEqualTo(first);
        Csv other = TOWN.withHeader(false).withColumns(List.of("name"));
        refused(
                ErrorCode.IDEMPOTENCY_CONFLICT,
                "",
                () -> graph.load(keyed, APPEND, other, new ByteArrayInputStream(text)));
    }

    private LoadResult load(LoadMode mode, LoadFormat format, String text) {
        return load(mode, format, text.getBytes(UTF_8));
    }

    private LoadResult load(LoadMode mode, LoadFormat format, byte[] bytes) {
        return graph.load(WriteOptions.DEFAULT, mode, format, new ByteArrayInputStream(bytes));
    }
}
